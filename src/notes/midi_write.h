/* Sung notes as a standard MIDI file. */
#ifndef WS_NOTES_MIDI_WRITE_H
#define WS_NOTES_MIDI_WRITE_H

#include "notes/note.h"

/* Appends a format 0 file at 120 quarter notes a minute, which keeps the recording's times. Notes
 * go to the nearest semitone of the singer's own tuning. They must not overlap. */
[[nodiscard]] int ws_midi_encode(const ws_notes *notes, ws_bytes *file, ws_error *error);

#endif
