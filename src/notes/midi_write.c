#include "notes/midi_write.h"

#include "notes/tuning.h"

#include <math.h>
#include <stdint.h>

constexpr int TICKS_PER_SECOND = 960;
constexpr int MAX_DELTA = 0x0fffffff;
constexpr int VELOCITY = 90;
constexpr int LENGTH_AT = 18;

static const unsigned char OPENING[] =
    "MThd\0\0\0\6\0\0\0\1\1\xe0" /* format 0, one track, 480 ticks a quarter note */
    "MTrk\0\0\0\0"
    "\0\xff\3\5Voice"
    "\0\xff\x58\4\4\2\x18\x08" /* 4/4 */
    "\0\xff\x51\3\x07\xa1\x20" /* 500,000 microseconds a quarter note */
    "\0\xc0\x35";              /* General MIDI's Voice Oohs */
static const unsigned char END_OF_TRACK[] = {0, 0xff, 0x2f, 0};

/* `tick` is that of the event before, and becomes this one's. */
[[nodiscard]] static int add_event(ws_bytes *file, double *tick, double time_s, unsigned status,
                                   unsigned key, ws_error *error) {
    const uint32_t delta =
        (uint32_t)fmin(fmax(round(time_s * TICKS_PER_SECOND) - *tick, 0), MAX_DELTA);
    unsigned char bytes[7];
    size_t size = 0;
    for (int shift = 21; shift > 0; shift -= 7) {
        if (delta >> shift) {
            bytes[size++] = 0x80 | ((delta >> shift) & 0x7f);
        }
    }
    bytes[size++] = delta & 0x7f;
    bytes[size++] = status;
    bytes[size++] = key;
    bytes[size++] = VELOCITY;
    *tick += delta;
    return ws_array_append(file, bytes, size, error);
}

int ws_midi_encode(const ws_notes *notes, ws_bytes *file, ws_error *error) {
    const size_t length_at = file->count + LENGTH_AT;
    const ws_tuning tuning = ws_tuning_of(notes);
    double tick = 0;
    WS_TRY(ws_array_append(file, OPENING, sizeof OPENING - 1, error));
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *note = &notes->items[i];
        const unsigned key = (unsigned)ws_nearest_note(&tuning, note);
        WS_TRY(add_event(file, &tick, note->onset_s, 0x90, key, error));
        WS_TRY(add_event(file, &tick, note->offset_s, 0x80, key, error));
    }
    WS_TRY(ws_array_append(file, END_OF_TRACK, sizeof END_OF_TRACK, error));
    const size_t length = file->count - length_at - 4;
    for (size_t i = 0; i < 4; i++) {
        file->items[length_at + i] = (length >> (24 - 8 * i)) & 0xff;
    }
    return 0;
}
