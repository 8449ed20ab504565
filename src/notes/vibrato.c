#include "notes/vibrato.h"

#include <complex.h>
#include <math.h>

constexpr double SLOWEST_HZ = 4;
constexpr double FASTEST_HZ = 8;
constexpr int RATE_STEPS = 16;
/* Wider than any vibrato, so that both of its sides count. */
constexpr float NOTE_WIDTH_SEMITONES = 1.6F;
/* Of the frames must lie that near, or a sine of any depth would fit the few that do. */
constexpr double MIN_NEAR_SHARE = 0.7;
/* Of the voice network's Hann window, as it averages the frequency of a spectral peak. */
constexpr double SMOOTHING_S = 0.009;

/* Least squares, under a Hann window that discounts the attack and the release. */
static ws_vibrato fit_at(const float *midi, size_t count, float median, double rate_hz) {
    enum {
        ONE,
        SINE,
        COSINE,
        PITCH,
        TERMS
    };
    double sums[TERMS][TERMS] = {{}};
    const double complex turn = cexp(I * 2 * M_PI * rate_hz * WS_PITCH_HOP_S);
    const double complex window_turn = cexp(I * M_PI / (double)count);
    double complex wave = 1;
    double complex window = csqrt(window_turn);
    for (size_t i = 0; i < count; i++, wave *= turn, window *= window_turn) {
        const double terms[TERMS] = {1, cimag(wave), creal(wave), midi[i] - median};
        const double weight = cimag(window) * cimag(window);
        for (int k = 0; fabs(terms[PITCH]) < NOTE_WIDTH_SEMITONES && k < TERMS * TERMS; k++) {
            sums[k / TERMS][k % TERMS] += weight * terms[k / TERMS] * terms[k % TERMS];
        }
    }
    /* The window's weights add up to half the count. */
    if (sums[ONE][ONE] < MIN_NEAR_SHARE * (double)count / 2) {
        return (ws_vibrato){.residue = 1};
    }
    const double variance =
        sums[PITCH][PITCH] - sums[ONE][PITCH] * sums[ONE][PITCH] / sums[ONE][ONE];
    for (int pivot = SINE; pivot <= COSINE; pivot++) { /* takes the two out of the other terms */
        for (int row = 0; row < TERMS; row++) {
            const double factor = row == pivot ? 0 : sums[row][pivot] / sums[pivot][pivot];
            for (int column = 0; column < TERMS; column++) {
                sums[row][column] -= factor * sums[pivot][column];
            }
        }
    }
    const double offset = sums[ONE][PITCH] / sums[ONE][ONE];
    const double sine = (sums[SINE][PITCH] - offset * sums[SINE][ONE]) / sums[SINE][SINE];
    const double cosine = (sums[COSINE][PITCH] - offset * sums[COSINE][ONE]) / sums[COSINE][COSINE];
    return (ws_vibrato){rate_hz, hypot(sine, cosine), median + offset,
                        (sums[PITCH][PITCH] - offset * sums[ONE][PITCH]) / variance};
}

ws_vibrato ws_fit_vibrato(const float *midi, size_t count, float median) {
    constexpr double STEP_HZ = (FASTEST_HZ - SLOWEST_HZ) / RATE_STEPS;
    ws_vibrato best = {.level = median, .residue = 1};
    for (int step = 0; step <= RATE_STEPS; step++) {
        const ws_vibrato fit = fit_at(midi, count, median, SLOWEST_HZ + step * STEP_HZ);
        best = fit.residue < best.residue ? fit : best; /* false for NaN */
    }
    const double rate_hz = best.rate_hz;
    for (int side = -1; rate_hz > 0 && side <= 1; side += 2) {
        const ws_vibrato fit = fit_at(midi, count, median, rate_hz + side * STEP_HZ / 3);
        best = fit.residue < best.residue ? fit : best;
    }
    return best;
}

double ws_true_vibrato_depth(const ws_vibrato *vibrato) {
    const double angle = 2 * M_PI * vibrato->rate_hz * SMOOTHING_S;
    return vibrato->depth * exp(angle * angle / 2);
}
