#include "voice/pitch.h"

#include "dsp/scale.h"
#include "voice/features.h"

#include <math.h>
#include <string.h>

constexpr int PEAK_REACH = 2;
constexpr int HARMONIC_COUNT = 6;

/* 30 cents. A peak that is further from the network's pitch is taken for the band's. */
constexpr float TOLERANCE = 0.0175F;

float ws_pitch_from_posterior(const uint8_t *posterior) {
    uint8_t padded[WS_VOICE_PITCH_BINS + 2 * PEAK_REACH] = {};
    const uint8_t *shares = padded + PEAK_REACH;
    memcpy(padded + PEAK_REACH, posterior, WS_VOICE_PITCH_BINS);
    /* A gliding pitch spreads over several bins, so the peak is the one with most round it. */
    int most = 0;
    for (int bin = 0; bin < WS_VOICE_PITCH_BINS; bin++) {
        const uint8_t *at = shares + bin;
        const int mass = at[-2] + 2 * (at[-1] + at[0] + at[1]) + at[2];
        most = WS_MAX(most, mass * WS_VOICE_PITCH_BINS + bin);
    }
    const int peak = most % WS_VOICE_PITCH_BINS;
    int total = 0;
    int moment = 0;
    for (int offset = -PEAK_REACH; offset <= PEAK_REACH; offset++) {
        total += shares[peak + offset];
        moment += shares[peak + offset] * offset;
    }
    const float centre = (float)peak + (float)moment / (float)WS_MAX(total, 1);
    return (float)ws_midi_to_hz(WS_VOICE_LOWEST_MIDI + centre / WS_VOICE_STEPS_PER_SEMITONE);
}

static float magnitude(ws_complex bin) {
    return sqrtf(bin.re * bin.re + bin.im * bin.im);
}

float ws_pitch_refined(float pitch_hz, const ws_complex *spectrum) {
    float total = 0;
    float shift = 0;
    for (int harmonic = 1; harmonic <= HARMONIC_COUNT; harmonic++) {
        const float expected = (float)harmonic * pitch_hz / WS_VOICE_BIN_HZ;
        const long bin = lrintf(expected);
        if (bin + 1 >= WS_VOICE_BINS) {
            break;
        }
        const float below = magnitude(spectrum[bin - 1]);
        const float centre = magnitude(spectrum[bin]);
        const float above = magnitude(spectrum[bin + 1]);
        if (centre <= 0) {
            continue;
        }
        const float found = (float)bin + ws_hann_peak_shift(below, centre, above);
        const float miss = found / expected - 1;
        /* The weight falls smoothly to nothing at the tolerance, so the result never jumps. */
        const float nearness = fmaxf(0, 1 - miss * miss / (TOLERANCE * TOLERANCE));
        total += centre * (float)harmonic * nearness;
        shift += centre * (float)harmonic * nearness * miss;
    }
    return total > 0 ? pitch_hz * (1 + shift / total) : pitch_hz;
}
