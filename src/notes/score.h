/* The melody of a MIDI arrangement, as notes that never overlap. */
#ifndef WS_NOTES_SCORE_H
#define WS_NOTES_SCORE_H

#include "notes/midi_read.h"

/* The part most like a sung melody; part_count when there are only drums. */
size_t ws_melody_part(const ws_midi *midi);

/* `track` is null to choose the melody, else a track's name or a part's number, from 1. Of a
 * chord, the top note is kept. `name` is for messages. A file with no notes is an error. */
[[nodiscard]] int ws_score_from_midi(const ws_midi *midi, const char *name, const char *track,
                                     ws_notes *score, ws_error *error);
[[nodiscard]] int ws_score_read(const ws_input *input, const char *track, ws_notes *score,
                                ws_error *error);

#endif
