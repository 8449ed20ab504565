/* Precision, recall and F1 of a transcription, as mir_eval.transcription defines them. */
#ifndef WS_EVAL_NOTE_ACCURACY_H
#define WS_EVAL_NOTE_ACCURACY_H

#include "notes/note.h"
#include "tables/annotations.h"

/* Each asks for what the one before does. */
typedef enum {
    WS_MATCH_ONSET,  /* within 50 ms */
    WS_MATCH_PITCH,  /* within 50 cents */
    WS_MATCH_OFFSET, /* within 50 ms or a fifth of the reference note, whichever is more */
} ws_note_criterion;

typedef struct {
    double precision;
    double recall;
    double f1;
} ws_note_accuracy;

/* Both lists are in order of onset. */
[[nodiscard]] int ws_note_compare(const ws_note_rows *reference, const ws_notes *estimate,
                                  ws_note_criterion criterion, ws_note_accuracy *accuracy,
                                  ws_error *error);

#endif
