/* Notes from a known score, by K-means over (time, pitch). */
#ifndef WS_NOTES_CLUSTER_H
#define WS_NOTES_CLUSTER_H

#include "notes/align.h"

enum {
    WS_CHROMA_COUNT = 12
};

typedef struct {
    const ws_pitch_frames *pitch;
    const ws_notes *score;
    /* The unaided transcription, to align the score with. NULL keeps the written times. */
    const ws_notes *sung;
    /* WS_CHROMA_COUNT intensities for each frame, from C, the strongest being 1. May be NULL. */
    const float *chroma;
} ws_cluster_input;

/* Without `sung` there is no fit, and never a mismatch. Release `result` as after ws_align. */
int ws_cluster_notes(const ws_cluster_input *input, ws_alignment *result, ws_error *error);

#endif
