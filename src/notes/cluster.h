/* Notes from a known score, by K-means over (time, pitch). */
#ifndef WS_NOTES_CLUSTER_H
#define WS_NOTES_CLUSTER_H

#include "notes/note.h"

constexpr int WS_CHROMA_COUNT = 12;

typedef struct {
    const ws_pitch_frames *pitch;
    const ws_notes *score;
    bool is_aligned; /* or else the written times are kept */
    /* WS_CHROMA_COUNT intensities for each frame, from C, the strongest being 1. May be null. */
    const float *chroma;
} ws_cluster_input;

/* Leaves in `notes` one for each written note, whose midi is 0 if it was not sung. If the input is
 * aligned, they start as an alignment placed them. */
[[nodiscard]] int ws_cluster_notes(const ws_cluster_input *input, ws_notes *notes, ws_error *error);

#endif
