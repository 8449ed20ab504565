#include "voice/pitch.h"

#include "voice/features.h"

#include <math.h>

enum {
    PEAK_REACH = 2,
    HARMONIC_COUNT = 6
};

/* 30 cents. A peak that is further from the network's pitch is taken for the band's. */
static const float TOLERANCE = 0.0175F;
static const float BIN_HZ = (float)WS_SAMPLE_RATE / WS_VOICE_WINDOW;

float ws_pitch_from_logits(const float *logits) {
    int peak = 0;
    float highest = logits[0];
    for (int bin = 1; bin < WS_VOICE_PITCH_BINS; bin++) {
        if (logits[bin] > highest) {
            highest = logits[bin];
            peak = bin;
        }
    }
    float total = 0;
    float moment = 0;
    for (int bin = peak - PEAK_REACH; bin <= peak + PEAK_REACH; bin++) {
        if (bin >= 0 && bin < WS_VOICE_PITCH_BINS) {
            float weight = expf(logits[bin] - highest);
            total += weight;
            moment += weight * (float)bin;
        }
    }
    float midi = WS_VOICE_LOWEST_MIDI + moment / total / WS_VOICE_STEPS_PER_SEMITONE;
    return 440 * exp2f((midi - 69) / 12);
}

static float magnitude(ws_complex bin) {
    return sqrtf(bin.re * bin.re + bin.im * bin.im);
}

float ws_pitch_refined(float pitch_hz, const ws_complex *spectrum) {
    float total = 0;
    float shift = 0;
    for (int harmonic = 1; harmonic <= HARMONIC_COUNT; harmonic++) {
        const float expected = (float)harmonic * pitch_hz / BIN_HZ;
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
        /* Exact for a steady sinusoid under a Hann window. */
        const float found = (float)bin + 2 * (above - below) / (below + 2 * centre + above);
        const float miss = found / expected - 1;
        /* The weight falls smoothly to nothing at the tolerance, so the result never jumps. */
        const float nearness = fmaxf(0, 1 - miss * miss / (TOLERANCE * TOLERANCE));
        total += centre * (float)harmonic * nearness;
        shift += centre * (float)harmonic * nearness * miss;
    }
    return total > 0 ? pitch_hz * (1 + shift / total) : pitch_hz;
}
