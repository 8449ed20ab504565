/* Notes from the note network's outputs and the pitch track. */
#ifndef WS_NOTES_EDGES_H
#define WS_NOTES_EDGES_H

#include "notes/note.h"

/* Two probabilities for a frame. */
typedef struct {
    float onset;
    float sounding;
} ws_edge;

/* `edges` has one for each frame. Fills the empty `notes`. */
[[nodiscard]] int ws_notes_from_edges(const ws_pitch_frames *pitch, const ws_edge *edges,
                                      ws_notes *notes, ws_error *error);

#endif
