#include "check.h"

#include "kernels/network_kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int COUNT = 48;

static bool within_one(const uint8_t *a, const uint8_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (abs(a[i] - b[i]) > 1) {
            return false;
        }
    }
    return true;
}

static void check_activations(const ws_network_kernels *kernels) {
    float logits[COUNT];
    float expected[COUNT];
    uint8_t bytes[COUNT];
    uint8_t maxima[16];
    fill_random(logits, COUNT, -9, 9);
    float sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        sum += expf(logits[i]);
        expected[i] = 1 / (1 + expf(-logits[i]));
    }
    kernels->softmax(logits, COUNT, bytes);
    kernels->maximum(bytes, 3, 16, maxima);
    for (size_t i = 0; i < COUNT; i++) {
        expect_true("softmax", fabsf(bytes[i] - WS_VALUE_LIMIT * expf(logits[i]) / sum) < 0.501F);
    }
    for (size_t i = 0; i < 16; i++) {
        expect_true("maximum", maxima[i] == fmaxf(bytes[i], fmaxf(bytes[i + 16], bytes[i + 32])));
    }
    kernels->sigmoid(logits, COUNT);
    expect_close("sigmoid", logits, expected, COUNT, 1e-5F);
}

static void check_bins(const ws_network_kernels *kernels) {
    const ws_network_kernels *both[] = {kernels, ws_network_kernels_for(WS_ISA_PLAIN)};
    float phases[2][4 * COUNT] = {{}};
    uint8_t results[2][2 * COUNT];
    float pairs[2 * COUNT];
    float tilt[COUNT];
    fill_random(tilt, COUNT, 1, 16);
    for (int frame = 0; frame < 4; frame++) {
        fill_random(pairs, 2 * (size_t)COUNT, -1, 1);
        for (int i = 0; i < 2; i++) {
            both[i]->describe_bins(pairs, tilt, 1e-3F, COUNT, phases[i], results[i],
                                   results[i] + COUNT);
        }
        expect_true("describe_bins", within_one(results[0], results[1], sizeof results[0]));
    }
    const float powers[16] = {0, 1e-6F, 1, 1e9F};
    kernels->levels(powers, 1, 16, results[0]);
    expect_true("levels", memcmp(results[0], (uint8_t[]){0, 20, 120, 127}, 4) == 0);
}

void check_network(ws_isa isa) {
    const ws_network_kernels *kernels = ws_network_kernels_for(isa);
    check_activations(kernels);
    check_bins(kernels);
}
