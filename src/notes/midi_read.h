/* Standard MIDI files (formats 0, 1 and 2, also inside RIFF), read into parts of timed notes. */
#ifndef WS_NOTES_MIDI_READ_H
#define WS_NOTES_MIDI_READ_H

#include "audio/input.h"
#include "notes/note.h"

#include <stdint.h>

constexpr int WS_MIDI_DRUM_CHANNEL = 9;
constexpr int WS_MIDI_NAME_SIZE = 64;

/* The notes of one channel of one track. They may overlap. */
typedef struct {
    char name[WS_MIDI_NAME_SIZE]; /* the track's, as the file spells it */
    int channel;                  /* from 0 */
    ws_notes notes;
} ws_midi_part;

typedef struct {
    ws_midi_part *parts; /* those with notes, by track and then by channel */
    size_t part_count;
    bool is_sequence; /* format 2: the tracks play in turn */
    ws_notes lyrics;  /* only their onsets are set */
} ws_midi;

/* Whether the first bytes of a file, 12 at least, announce MIDI. */
bool ws_midi_has_signature(const uint8_t *bytes, size_t size);

/* `name` is for messages. On failure `midi` is left empty. */
[[nodiscard]] int ws_midi_parse(const uint8_t *bytes, size_t size, const char *name, ws_midi *midi,
                                ws_error *error);
[[nodiscard]] int ws_midi_read(const ws_input *input, ws_midi *midi, ws_error *error);
void ws_midi_free(ws_midi *midi);

#endif
