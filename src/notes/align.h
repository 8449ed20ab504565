/* Tempo alignment: which sung notes render which written ones, in any key and at any tempo. */
#ifndef WS_NOTES_ALIGN_H
#define WS_NOTES_ALIGN_H

#include "notes/note.h"

typedef struct {
    ws_notes sung;    /* one for each written note; its midi is 0 if that note was not sung */
    float fit;        /* 1 for a perfect rendering, and less the worse it is */
    bool is_mismatch; /* the singer was singing something else */
} ws_alignment;

/* The singer may cover only a passage of the score, and the score only a passage of the singing.
 * Release the result with ws_array_free(&alignment->sung). */
[[nodiscard]] int ws_align(const ws_notes *sung, const ws_notes *score, ws_alignment *alignment,
                           ws_error *error);

#endif
