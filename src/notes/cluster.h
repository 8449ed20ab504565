/* Notes from a known score, by K-means over (time, pitch). */
#ifndef WS_NOTES_CLUSTER_H
#define WS_NOTES_CLUSTER_H

#include "notes/align.h"

constexpr int WS_CHROMA_COUNT = 12;

typedef struct {
    const ws_pitch_frames *pitch;
    const ws_notes *score;
    /* The unaided transcription, to align the score with. Null keeps the written times. */
    const ws_notes *sung;
    /* WS_CHROMA_COUNT intensities for each frame, from C, the strongest being 1. May be null. */
    const float *chroma;
} ws_cluster_input;

/* Without `sung` there is no fit, and never a mismatch. Release `result` as after ws_align. */
[[nodiscard]] int ws_cluster_notes(const ws_cluster_input *input, ws_alignment *result,
                                   ws_error *error);

#endif
