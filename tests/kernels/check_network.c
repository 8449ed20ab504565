#include "check.h"

#include "kernels/network_kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 8,
    CHANNELS = 32,
    DEPTH = 56,
    SLICES = DEPTH / WS_TILE_DEPTH,
    SLICE_SIZE = WS_TILE_DEPTH * WS_TILE_CHANNELS,
    STRIDE = 8,
    COUNT = 48,
    CELLS = ROWS * CHANNELS
};

static void fill_bytes(void *bytes, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        fill_random(&value, 1, low, high);
        ((int8_t *)bytes)[i] = (int8_t)lrintf(value);
    }
}

static bool within_one(const uint8_t *a, const uint8_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (abs(a[i] - b[i]) > 1) {
            return false;
        }
    }
    return true;
}

static float expected_product(const ws_product *product, size_t row, size_t channel) {
    const int8_t *tile = product->weights + channel / 16 * 16 * 2 * DEPTH + channel % 16 * 4;
    int32_t sum = product->biases[channel];
    for (size_t d = 0; d < 2 * (size_t)DEPTH; d++) {
        const ws_term *term = &product->terms[d / DEPTH];
        sum += term->values[row * term->stride + d % DEPTH] * tile[d / 4 * 64 + d % 4];
    }
    return (float)sum * product->scales[channel];
}

/* Weights of one sign meet the largest values, which would show a 16-bit overflow. */
static void check_multiply(const ws_network_kernels *kernels, float lowest, float highest) {
    uint8_t values[2][ROWS * DEPTH];
    uint8_t residual[CELLS];
    uint8_t bytes[CELLS];
    int8_t weights[2 * DEPTH * CHANNELS];
    int32_t biases[CHANNELS];
    float scales[CHANNELS];
    float floats[CELLS];
    fill_bytes(values, sizeof values, lowest * highest > 0 ? WS_VALUE_LIMIT : 0, WS_VALUE_LIMIT);
    fill_bytes(weights, sizeof weights, lowest, highest);
    fill_bytes(residual, CELLS, 0, WS_VALUE_LIMIT);
    fill_random(scales, CHANNELS, 1e-4F, 1e-2F);
    for (int c = 0; c < CHANNELS; c++) {
        biases[c] = 100 * c - 1000;
    }
    const ws_term terms[] = {{values[0], STRIDE, DEPTH}, {values[1], DEPTH, DEPTH}};
    uint8_t stretches[sizeof weights / SLICE_SIZE];
    for (size_t slice = 0; slice < sizeof stretches; slice++) {
        stretches[slice] = (uint8_t)kernels->longest_stretch(weights + slice * SLICE_SIZE,
                                                             SLICES - slice % SLICES);
    }
    int32_t sums[ROWS * WS_TILE_CHANNELS];
    ws_product product = {terms,  2,      ROWS,  CHANNELS, weights,  stretches, biases,
                          scales, floats, bytes, CHANNELS, residual, CHANNELS,  sums};
    kernels->multiply(&product);
    product.floats = NULL;
    kernels->multiply(&product);
    for (size_t i = 0; i < CELLS; i++) {
        float expected = expected_product(&product, i / CHANNELS, i % CHANNELS);
        float clipped = fminf(fmaxf(rintf(expected) + (float)residual[i], 0), WS_VALUE_LIMIT);
        expect_true("multiply", floats[i] == expected && (float)bytes[i] == clipped);
    }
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
    float phases[2][4 * COUNT] = {{0}};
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
    for (int weight = 1; weight <= WS_WEIGHT_LIMIT; weight++) {
        check_multiply(kernels, (float)-weight, (float)weight);
        check_multiply(kernels, (float)weight, (float)weight);
        check_multiply(kernels, (float)-weight, (float)-weight / 2);
    }
    check_activations(kernels);
    check_bins(kernels);
}
