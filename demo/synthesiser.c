/* The source is the derivative of a polynomial glottal pulse, t^2 - t^3 over the open phase, with
 * breath noise, jitter, vibrato and a slowly wandering pitch. The filter is a chain of five
 * two-pole resonators that glide between vowels. It runs at a fixed rate, high enough to keep the
 * pulse's aliases low, and is then resampled. */
#include "demo/synthesiser.h"

#include "audio/resampler.h"
#include "audio/writer.h"
#include "base/file.h"
#include "base/random.h"
#include "kernels/dsp_kernels.h"

#include <complex.h>
#include <math.h>
#include <stdcountof.h>

constexpr int RATE = 48000;
constexpr int CONTROL_STEP = 48;
constexpr int FORMANT_COUNT = 5;
constexpr int VOWEL_COUNT = 5;

const synth_voice SYNTH_VOICES[SYNTH_VOICE_COUNT] = {
    {"Alto", 63, 1.13, 0.62, 0.05, 1.0, 5.4, 35},
    {"Bass", 47, 0.92, 0.42, 0.02, 1.6, 5.0, 25},
    {"Soprano", 70, 1.27, 0.78, 0.10, 0.7, 6.1, 50},
    {"Tenor", 56, 1.02, 0.52, 0.03, 2.4, 5.7, 40},
};

static const double FORMANTS_HZ[VOWEL_COUNT][FORMANT_COUNT] = {
    {700, 1150, 2550, 3300, 4200}, {480, 1800, 2500, 3300, 4200}, {310, 2150, 2850, 3400, 4200},
    {470, 850, 2500, 3250, 4200},  {330, 750, 2350, 3200, 4200},
};
static const double BANDWIDTHS_HZ[FORMANT_COUNT] = {90, 110, 170, 250, 320};
/* Time constants. */
constexpr double GLIDE_S = 0.02;
constexpr double VOWEL_CHANGE_S = 0.05;
constexpr double ATTACK_S = 0.015;
constexpr double WANDER_S = 0.15;
constexpr double WANDER_CENTS = 6;
constexpr double JITTER_CENTS = 15; /* drawn anew at each control step */

typedef struct {
    double hz;
    double gain;
    double feedback[2];
    double output[2];
} resonator;

typedef struct {
    const synth_voice *voice;
    ws_random random;
    double midi;
    double wander_cents;
    double level;
    double pitch_hz;
    double phase;
    resonator formants[FORMANT_COUNT];
} throat;

static void approach(double *value, double target, double time_constant_s) {
    *value += (target - *value) * CONTROL_STEP / (RATE * time_constant_s);
}

static void steer(throat *state, const synth_note *note, double time_s) {
    const synth_voice *voice = state->voice;
    const bool is_sounding = time_s >= note->onset_s && time_s < note->offset_s;
    approach(&state->level, is_sounding, ATTACK_S);
    approach(&state->midi, note->midi, GLIDE_S);
    const double push = WANDER_CENTS * sqrt(2 * RATE * WANDER_S / CONTROL_STEP);
    approach(&state->wander_cents, push * ws_random_normal(&state->random), WANDER_S);
    const double cents = state->wander_cents + JITTER_CENTS * ws_random_normal(&state->random) +
                         voice->vibrato_cents * sin(2 * M_PI * voice->vibrato_hz * time_s);
    state->pitch_hz = 440 * exp2((state->midi - 69 + cents / 100) / 12);
    for (int i = 0; i < FORMANT_COUNT; i++) {
        resonator *formant = &state->formants[i];
        /* Singers keep the first formant above the pitch. */
        const double target_hz =
            fmax(FORMANTS_HZ[note->vowel][i] * voice->formant_scale, 1.1 * state->pitch_hz);
        formant->hz = time_s > 0 ? formant->hz : target_hz;
        approach(&formant->hz, target_hz, VOWEL_CHANGE_S);
        const double bandwidth_hz = BANDWIDTHS_HZ[i] / (i == 2 || i == 3 ? voice->ring_gain : 1);
        const double radius = exp(-M_PI * bandwidth_hz / RATE);
        formant->feedback[0] = 2 * radius * cos(2 * M_PI * formant->hz / RATE);
        formant->feedback[1] = -radius * radius;
        formant->gain = 1 - formant->feedback[0] - formant->feedback[1];
    }
}

static float next_sample(throat *state) {
    state->phase = fmod(state->phase + state->pitch_hz / RATE, 1);
    const double t = state->phase / state->voice->open_share;
    const double breath = state->voice->breathiness * (2 * ws_random_uniform(&state->random) - 1);
    double sample = state->level * (t < 1 ? 2 * t - 3 * t * t + 2 * breath : breath);
    for (resonator *formant = state->formants; formant < state->formants + FORMANT_COUNT;
         formant++) {
        sample = formant->gain * sample + formant->feedback[0] * formant->output[0] +
                 formant->feedback[1] * formant->output[1];
        formant->output[1] = formant->output[0];
        formant->output[0] = sample;
    }
    /* A room is never quite silent. */
    return (float)(sample + 2e-3 * (ws_random_uniform(&state->random) - 0.5));
}

static void normalise(ws_floats *samples) {
    float peak = 1e-9F;
    for (size_t i = 0; i < samples->count; i++) {
        peak = fmaxf(peak, fabsf(samples->items[i]));
    }
    for (size_t i = 0; i < samples->count; i++) {
        samples->items[i] *= 0.5F / peak;
    }
}

int synth_sing_notes(const synth_voice *voice, const synth_note *notes, size_t note_count,
                     double duration_s, int sample_rate, ws_floats *samples, ws_error *error) {
    throat state = {voice, {note_count}, .midi = notes[0].midi};
    ws_resampler resampler = {.target_rate = sample_rate, .channel_count = 1};
    const synth_note *note = notes;
    int status = 0;
    for (long first = 0; first < lround(duration_s * RATE) && !status; first += CONTROL_STEP) {
        const double time_s = (double)first / RATE;
        note += note + 1 < notes + note_count && time_s >= note[1].onset_s;
        steer(&state, note, time_s);
        float block[CONTROL_STEP];
        for (size_t i = 0; i < CONTROL_STEP; i++) {
            block[i] = next_sample(&state);
        }
        status = ws_resampler_push(&resampler, block, CONTROL_STEP, RATE, samples, error);
    }
    status = status ? status : ws_resampler_flush(&resampler, samples, error);
    ws_resampler_free(&resampler);
    normalise(samples);
    return status;
}

int synth_sing(const synth_voice *voice, uint64_t seed, double duration_s, int sample_rate,
               ws_floats *samples, ws_error *error) {
    static const int scale[] = {-5, -3, -1, 0, 2, 4, 5, 7};
    ws_random random = {seed};
    WS_ARRAY(synth_note) notes = {};
    int degree = 3;
    int status = 0;
    double time_s = 0.1;
    do {
        degree += (int)ws_random_below(&random, 5) - 2;
        degree = WS_MAX(0, WS_MIN(degree, (int)countof(scale) - 1));
        const double length_s = 0.25 * (double)(1 + ws_random_below(&random, 3));
        const synth_note note = {time_s, time_s + length_s - 0.03,
                                 voice->centre_midi + scale[degree],
                                 (int)ws_random_below(&random, VOWEL_COUNT)};
        status = ws_array_push(&notes, note, error);
        time_s += length_s + (notes.count % 7 ? 0 : 0.3);
    } while (!status && time_s < duration_s);
    if (!status) {
        status = synth_sing_notes(voice, notes.items, notes.count, duration_s, sample_rate, samples,
                                  error);
    }
    free(notes.items);
    return status;
}

/* A string: harmonics that die away, the higher ones sooner. */
static void pluck(double midi, double gain, int sample_rate, float *band, size_t count) {
    const double hz = 440 * exp2((midi - 69) / 12);
    for (int harmonic = 1; harmonic <= 10 && 2 * harmonic * hz < sample_rate; harmonic++) {
        const double complex step =
            cexp((2 * M_PI * I * hz * harmonic - 5 - harmonic) / sample_rate);
        double complex value = gain / harmonic;
        for (size_t i = 0; i < count; i++, value *= step) {
            band[i] += (float)cimag(value);
        }
    }
}

static void play_band(uint64_t seed, int sample_rate, float *band, size_t count) {
    static const int chords[][3] = {{48, 52, 55}, {53, 57, 60}, {55, 59, 62}, {57, 60, 64}};
    ws_random random = {seed};
    const int *chord = chords[0];
    const size_t beat_size = (size_t)sample_rate / 4;
    for (size_t beat = 0; beat * beat_size < count; beat++) {
        float *start = band + beat * beat_size;
        const size_t size = WS_MIN(4 * beat_size, count - beat * beat_size);
        chord = beat % 8 ? chord : chords[ws_random_below(&random, countof(chords))];
        pluck(chord[beat % 3] + 12, 1, sample_rate, start, size);
        if (beat % 2 == 0) {
            pluck(chord[0] - 12, 1.5, sample_rate, start, size);
        }
        const double decay_per_s = beat % 4 == 2 ? 25 : 120;
        for (size_t i = 0; i < WS_MIN(size, beat_size); i++) {
            start[i] += (float)(0.6 * ws_random_normal(&random) *
                                exp(-decay_per_s * (double)i / sample_rate));
        }
    }
}

int synth_add_band(uint64_t seed, double sar_db, int sample_rate, ws_floats *samples,
                   ws_error *error) {
    const size_t count = samples->count;
    float *band = calloc(count + 1, sizeof *band);
    if (!band) {
        return ws_fail_memory(error);
    }
    play_band(seed, sample_rate, band, count);
    const ws_dsp_kernels *kernels = ws_dsp_kernels_for(ws_isa_best());
    const double ratio =
        kernels->dot(samples->items, samples->items, count) / kernels->dot(band, band, count);
    const double gain = ratio > 0 ? sqrt(ratio) / pow(10, sar_db / 20) : 1;
    kernels->add_scaled(band, (float)gain, count, samples->items);
    free(band);
    normalise(samples);
    return 0;
}

int synth_write_wav(const char *path, const ws_floats *samples, int sample_rate, ws_error *error) {
    ws_file file;
    WS_TRY(ws_file_create(path, true, &file, error));
    const ws_writer_settings settings = {path, WS_AUDIO_WAV_16, sample_rate, .channel_count = 1};
    return ws_file_close(
        &file, ws_write_audio(file.stream, &settings, samples->items, samples->count, error),
        error);
}

int synth_write_song(const char *path, const synth_voice *voice, uint64_t seed, double duration_s,
                     int sample_rate, ws_error *error) {
    ws_floats samples = {};
    int status = synth_sing(voice, seed, duration_s, sample_rate, &samples, error);
    status = status ? status : synth_write_wav(path, &samples, sample_rate, error);
    free(samples.items);
    return status;
}
