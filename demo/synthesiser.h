/* A small source-filter singing synthesiser, so that the demo and the tests need no recordings. */
#ifndef DEMO_SYNTHESISER_H
#define DEMO_SYNTHESISER_H

#include "base/array.h"

#include <stdint.h>

typedef struct {
    const char *name;
    double centre_midi;   /* the middle of the range */
    double formant_scale; /* 1 for a long vocal tract, and more for a shorter one */
    double open_share;    /* of each glottal cycle: low is pressed, and high is soft */
    double breathiness;
    double ring_gain; /* of the singer's formant, near 3 kHz */
    double vibrato_hz;
    double vibrato_cents;
} synth_voice;

constexpr int SYNTH_VOICE_COUNT = 4;
extern const synth_voice SYNTH_VOICES[SYNTH_VOICE_COUNT];

typedef struct {
    double onset_s;
    double offset_s;
    double midi;
    int vowel; /* 0 to 4: a, e, i, o, u */
} synth_note;

/* Fills an empty array with `duration_s` of mono samples that peak at 0.5. The notes are in order
 * and do not overlap. */
[[nodiscard]] int synth_sing_notes(const synth_voice *voice, const synth_note *notes,
                                   size_t note_count, double duration_s, int sample_rate,
                                   ws_floats *samples, ws_error *error);

/* The same, for a melody and vowels that are made up from the seed. */
[[nodiscard]] int synth_sing(const synth_voice *voice, uint64_t seed, double duration_s,
                             int sample_rate, ws_floats *samples, ws_error *error);

/* Adds plucked chords, a bass and drums, made up from the seed, `sar_db` under what is there. Into
 * silence it plays at a level of its own. The result peaks at 0.5. */
[[nodiscard]] int synth_add_band(uint64_t seed, double sar_db, int sample_rate, ws_floats *samples,
                                 ws_error *error);

/* As 16 bits. Makes any missing folders. */
[[nodiscard]] int synth_write_wav(const char *path, const ws_floats *samples, int sample_rate,
                                  ws_error *error);

/* Writes a made-up solo song. */
[[nodiscard]] int synth_write_song(const char *path, const synth_voice *voice, uint64_t seed,
                                   double duration_s, int sample_rate, ws_error *error);

#endif
