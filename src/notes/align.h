/* Tempo alignment: which sung notes render which written ones, in any key and at any tempo. */
#ifndef WS_NOTES_ALIGN_H
#define WS_NOTES_ALIGN_H

#include "notes/note.h"

typedef enum {
    WS_ALIGN_STRICTLY,
    WS_ALIGN_LOOSELY, /* for a beginner, who misses by a semitone or more and slides up to notes */
} ws_tolerance;

/* It starts with its one array, so WS_FREED releases it. */
typedef struct {
    ws_notes sung; /* one for each written note; its midi is 0 if that note was not sung */
    float gain;    /* about 1 for each perfect note, and less the worse it is */
    float fit;     /* the same for each note on offer, and without what reaching an end gains */
    float key;     /* semitones from the score to the singer, at the start */
    size_t first_sung, sung_count; /* the sung notes that the passage takes */
} ws_alignment;

/* The singer may cover only a passage of the score, and the score only a passage of the singing.
 * Gives up, with no gain, once it cannot reach `least_gain`. Release the result with
 * ws_array_free(&alignment->sung), also after a failure. */
[[nodiscard]] int ws_align(const ws_notes *sung, const ws_notes *score, ws_tolerance tolerance,
                           float least_gain, ws_alignment *alignment, ws_error *error);

static inline void ws_swap_alignments(ws_alignment *a, ws_alignment *b) {
    const ws_alignment first = *a;
    *a = *b;
    *b = first;
}

#endif
