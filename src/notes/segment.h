/* Notes from a pitch track alone. */
#ifndef WS_NOTES_SEGMENT_H
#define WS_NOTES_SEGMENT_H

#include "notes/note.h"

/* The pitch that a listener gives to frames first..end-1; 0 when none is voiced. */
float ws_note_pitch(const ws_pitch_frames *pitch, size_t first, size_t end);

/* Appends the notes. Repeated notes on one pitch are split only where the voicing breaks. */
[[nodiscard]] int ws_segment_pitch(const ws_pitch_frames *pitch, ws_notes *notes, ws_error *error);

#endif
