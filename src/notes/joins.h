/* Pieces that the note network marks apart, and a listener hears as one note. */
#ifndef WS_NOTES_JOINS_H
#define WS_NOTES_JOINS_H

#include "notes/edges.h"

/* Joins slides, scoops and the cycles of a vibrato to their notes. `edges` has one for each frame.
 */
void ws_join_pieces(const ws_pitch_frames *pitch, const ws_edge *edges, ws_notes *notes);

#endif
