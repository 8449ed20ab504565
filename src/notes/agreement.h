/* Whether a singer goes up and down, and fast and slow, as the score does, by however much. */
#ifndef WS_NOTES_AGREEMENT_H
#define WS_NOTES_AGREEMENT_H

#include "notes/note.h"

/* Each is Fisher's z of a correlation, times ws_weight_of_notes. */
typedef struct {
    double steps;
    double rhythm;
} ws_agreement;

/* `placed` has one note for each written one, as in ws_alignment. */
ws_agreement ws_agreement_of(const ws_notes *placed, const ws_notes *score);

/* How much a mean over so many notes counts: 1 for a phrase, and no more after a verse. */
double ws_weight_of_notes(size_t count);

#endif
