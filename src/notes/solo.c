/* The autocorrelation of each frame, divided by its window's (Boersma, 1993). */
#include "notes/solo.h"

#include "notes/note.h"
#include "voice/pitch.h"

#include <math.h>

constexpr int FIRST_BIN = 4; /* 62 Hz, above mains hum */
constexpr int END_BIN = 224; /* 3.5 kHz, which keeps the peaks wide enough to interpolate */
constexpr int MIN_LAG = 4;
constexpr int MAX_LAG = 250;
constexpr int EDGE_FRAMES = 3;
constexpr int ANCHOR_FRAMES = 25;
constexpr float OCTAVE_COST = 0.03F;       /* of periodicity, for each doubling of the lag */
constexpr float LEAST_FUNDAMENTAL = 1e-3F; /* of the power; a chord's common root has none */
constexpr float PITCHED = 0.6F;            /* periodicity */
constexpr float CLEAN = 0.8F;
constexpr float PURE = 0.95F;
constexpr float EDGE_POWER = 0.3F;         /* of the loudest neighbour: a window half in a note */
constexpr float QUIET_POWER = 2e-3F;       /* of the loudest frame */
constexpr double SOLO_SHARE = 0.6;         /* of the loud frames are clean, or for a tone pure */
constexpr double VOICE_SHARE = 0.5;        /* of the clean frames have the network's agreement */
constexpr float REACH_SEMITONES = 8;       /* from the agreed frames nearby, for filling a gap */
constexpr float PURE_REACH_SEMITONES = 24; /* upward, where the period is in no doubt */

static float hann_correlation(int lag) {
    const float share = (float)lag / WS_VOICE_WINDOW;
    const float angle = 2 * (float)M_PI * share;
    return (1 - share) * (2 + cosf(angle)) / 3 + sinf(angle) / (2 * (float)M_PI);
}

/* Returns the periodicity; 0 if there is no peak. */
static float best_period(const float *correlation, float *pitch_hz) {
    const float least = 0.3F * correlation[0];
    float best = 0;
    float best_merit = -INFINITY;
    for (int lag = MIN_LAG; lag <= MAX_LAG; lag++) {
        const float *at = correlation + lag;
        if (at[0] > least && at[0] > at[-1] && at[0] >= at[1]) {
            const float shift = (at[1] - at[-1]) / (2 * (2 * at[0] - at[-1] - at[1]));
            const float height = at[0] + shift * (at[1] - at[-1]) / 4;
            const float periodicity = fminf(height / (correlation[0] * hann_correlation(lag)), 1);
            const float merit = periodicity - OCTAVE_COST * log2f((float)lag);
            if (merit > best_merit) {
                best_merit = merit;
                best = periodicity;
                *pitch_hz = WS_SAMPLE_RATE / ((float)lag + shift);
            }
        }
    }
    return best;
}

int ws_solo_add(ws_solo *solo, const ws_complex *spectrum, ws_error *error) {
    WS_TRY(solo->fft ? 0 : ws_fft_new(WS_VOICE_WINDOW, &solo->fft, error));
    ws_complex powers[WS_VOICE_BINS] = {};
    for (size_t bin = FIRST_BIN; bin < END_BIN; bin++) {
        powers[bin].re = spectrum[bin].re * spectrum[bin].re + spectrum[bin].im * spectrum[bin].im;
    }
    const float *correlation = ws_fft_inverse(solo->fft, powers);
    const float total = correlation[0] * WS_VOICE_WINDOW / 2;
    float pitch_hz = 0;
    ws_solo_frame frame = {.power = total};
    frame.periodicity = best_period(correlation, &pitch_hz);
    if (powers[lrintf(pitch_hz * WS_VOICE_WINDOW / WS_SAMPLE_RATE)].re >
        LEAST_FUNDAMENTAL * total) {
        frame.midi = ws_hz_to_midi(ws_pitch_refined(pitch_hz, spectrum));
    } else {
        frame.periodicity = 0;
    }
    return ws_array_push(&solo->frames, frame, error);
}

void ws_solo_free(ws_solo *solo) {
    ws_fft_free(solo->fft);
    free(solo->frames.items);
    *solo = (ws_solo){};
}

static float loudest(const ws_solo *solo, size_t first, size_t end) {
    float most = 0;
    for (size_t i = first; i < end && i < solo->frames.count; i++) {
        most = WS_MAX(most, solo->frames.items[i].power);
    }
    return most;
}

static bool is_loud(const ws_solo *solo, size_t i, float quiet) {
    const float nearby = loudest(solo, i - WS_MIN(i, EDGE_FRAMES), i + EDGE_FRAMES + 1);
    return solo->frames.items[i].power > fmaxf(quiet, EDGE_POWER * nearby);
}

static bool agrees(const ws_solo_frame *frame, float midi) {
    return frame->periodicity > PITCHED && fabsf(frame->midi - midi) < 1;
}

static ws_solo_kind classify(const ws_solo *solo, const float *midi, float quiet) {
    double loud = 0;
    double clean = 0;
    double pure = 0;
    double agreed = 0;
    for (size_t i = 0; i < solo->frames.count; i++) {
        const ws_solo_frame *frame = &solo->frames.items[i];
        if (is_loud(solo, i, quiet)) {
            loud++;
            clean += frame->periodicity > CLEAN;
            pure += frame->periodicity > PURE;
            agreed += frame->periodicity > CLEAN && agrees(frame, midi[i]);
        }
    }
    if (agreed > VOICE_SHARE * clean) {
        return clean > SOLO_SHARE * loud ? WS_SOLO_VOICE : WS_SOLO_NONE;
    }
    return pure > SOLO_SHARE * loud ? WS_SOLO_TONE : WS_SOLO_NONE;
}

/* Where the two disagree, the one nearer the pitches that they last agreed on wins. */
static void mend(const ws_solo *solo, float *midi, float quiet) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < solo->frames.count && count < ANCHOR_FRAMES; i++) {
        if (agrees(&solo->frames.items[i], midi[i])) {
            sum += midi[i];
            count++;
        }
    }
    float anchor = (float)(sum / count);
    for (size_t i = 0; i < solo->frames.count; i++) {
        const ws_solo_frame *frame = &solo->frames.items[i];
        const bool is_high_note = frame->periodicity > PURE && frame->midi > anchor;
        const float reach = is_high_note ? PURE_REACH_SEMITONES : REACH_SEMITONES;
        const float distance = midi[i] > 0 ? fabsf(midi[i] - anchor) : reach;
        if (agrees(frame, midi[i])) {
            anchor += (midi[i] - anchor) / ANCHOR_FRAMES;
        } else if (frame->periodicity > PITCHED && frame->power > quiet &&
                   fabsf(frame->midi - anchor) < distance) {
            midi[i] = frame->midi;
        }
    }
}

ws_solo_kind ws_solo_revise(const ws_solo *solo, float *midi) {
    const float quiet = QUIET_POWER * loudest(solo, 0, SIZE_MAX);
    const ws_solo_kind kind = classify(solo, midi, quiet);
    if (kind == WS_SOLO_VOICE) {
        mend(solo, midi, quiet);
    }
    for (size_t i = 0; kind == WS_SOLO_TONE && i < solo->frames.count; i++) {
        const ws_solo_frame *frame = &solo->frames.items[i];
        midi[i] = frame->periodicity > PITCHED && is_loud(solo, i, quiet) ? frame->midi : 0;
    }
    return kind;
}
