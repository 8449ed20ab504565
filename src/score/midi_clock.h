/* The tempo and metre map of a MIDI file: from ticks to seconds, bars and beats. */
#ifndef WS_SCORE_MIDI_CLOCK_H
#define WS_SCORE_MIDI_CLOCK_H

#include "notes/note.h"

/* A change of tempo (quarter_s), of metre (beats and unit) or of key. The other fields are 0. */
typedef struct {
    double tick;
    double quarter_s;
    int beats;
    int unit;
    bool sets_key;
    int8_t key;
} ws_midi_change;

typedef struct {
    unsigned division; /* as in the file's header: ticks a quarter note, or an SMPTE rate */
    WS_ARRAY(struct ws_midi_span) spans;
    bool has_upbeat;
    float upbeat_beats; /* what the first bar then lacks, in the next bar's unit */
    int upbeat_unit;
} ws_midi_clock;

/* Changes may come in any order. At one tick, the last one added wins. */
[[nodiscard]] int ws_midi_clock_add(ws_midi_clock *clock, ws_midi_change change, ws_error *error);

/* Call once, after the last change. */
[[nodiscard]] int ws_midi_clock_finish(ws_midi_clock *clock, ws_error *error);

/* Turns onsets and offsets from ticks into seconds, and sets bars, beats and keys. */
void ws_midi_clock_place(const ws_midi_clock *clock, ws_notes *notes);
double ws_midi_clock_tick_s(const ws_midi_clock *clock, double tick);
void ws_midi_clock_free(ws_midi_clock *clock);

#endif
