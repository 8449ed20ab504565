/* Standard MIDI files (formats 0, 1 and 2, also inside RIFF), read into parts of timed notes. */
#ifndef WS_SCORE_MIDI_READ_H
#define WS_SCORE_MIDI_READ_H

#include "score/arrangement.h"

constexpr int WS_MIDI_DRUM_CHANNEL = 9;

/* Whether the first bytes of a file, 12 at least, announce MIDI. */
bool ws_midi_has_signature(const uint8_t *bytes, size_t size);

/* Fills a zeroed arrangement, by track and then by channel; free it also after a failure. `name` is
 * for messages. */
[[nodiscard]] int ws_midi_parse(const uint8_t *bytes, size_t size, const char *name,
                                ws_arrangement *arrangement, ws_error *error);

#endif
