#include "check.h"
#include "kernels/sinusoid_kernels.h"

#include <math.h>
#include <stdlib.h>

constexpr int COUNT = 2 * WS_SINUSOID_BLOCK;
constexpr int REACH = 9;
constexpr int OVERTONES = 30;

static void check_arrivals(const ws_sinusoid_kernels *kernels) {
    float scores[REACH + COUNT + REACH];
    float costs[REACH + 1];
    float actual[COUNT];
    float expected[COUNT];
    fill_random(scores, COUNT + 2 * REACH, -5, 0);
    fill_random(costs, REACH + 1, 0, 3);
    for (int i = 0; i < COUNT; i++) {
        expected[i] = -INFINITY;
        for (int d = -REACH; d <= REACH; d++) {
            expected[i] = fmaxf(expected[i], scores[REACH + i + d] - costs[abs(d)]);
        }
    }
    kernels->best_arrival(scores + REACH, costs, REACH, COUNT, actual);
    expect_close("best_arrival", actual, expected, COUNT, 0);
}

void check_sinusoid(ws_isa isa) {
    const ws_sinusoid_kernels *kernels = ws_sinusoid_kernels_for(isa);
    check_arrivals(kernels);
    float turns[COUNT];
    float samples[COUNT];
    float pairs[2 * OVERTONES];
    fill_random(turns, COUNT, -20, 20);
    fill_random(samples, COUNT, -1, 1);
    fill_random(pairs, 2 * OVERTONES, -1, 1);
    float expected_pairs[2 * OVERTONES] = {};
    float expected_samples[COUNT] = {};
    for (int i = 0; i < COUNT; i++) {
        for (int h = 0; h < OVERTONES; h++) {
            const float cosine = (float)cos(2 * M_PI * (h + 1) * turns[i]);
            const float sine = (float)sin(2 * M_PI * (h + 1) * turns[i]);
            expected_pairs[2 * h] += samples[i] * cosine;
            expected_pairs[2 * h + 1] += samples[i] * sine;
            expected_samples[i] += pairs[2 * h] * cosine + pairs[2 * h + 1] * sine;
        }
    }
    float sines[COUNT];
    float actual[COUNT];
    const ws_phasors phasors = {turns, sines, COUNT};
    kernels->turn(turns, &phasors);
    kernels->correlate(samples, &phasors, OVERTONES, actual);
    expect_close("correlate", actual, expected_pairs, 2 * OVERTONES, 2e-3F);
    kernels->synthesise(pairs, OVERTONES, &phasors, actual);
    expect_close("synthesise", actual, expected_samples, COUNT, 2e-3F);
}
