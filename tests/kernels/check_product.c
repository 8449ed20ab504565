#include "check.h"

#include "kernels/product_kernels.h"

#include <math.h>

enum {
    ROWS = 8,
    CHANNELS = 32,
    DEPTH = 56,
    SLICES = DEPTH / WS_TILE_DEPTH,
    STRIDE = 8,
    CELLS = ROWS * CHANNELS
};

static void fill_bytes(void *bytes, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        fill_random(&value, 1, low, high);
        ((int8_t *)bytes)[i] = (int8_t)lrintf(value);
    }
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
static void check_multiply(const ws_product_kernels *kernels, float lowest, float highest) {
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
    uint8_t stretches[sizeof weights / WS_SLICE_SIZE];
    for (size_t slice = 0; slice < sizeof stretches; slice++) {
        stretches[slice] = (uint8_t)kernels->longest_stretch(weights + slice * WS_SLICE_SIZE,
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

void check_product(ws_isa isa) {
    const ws_product_kernels *kernels = ws_product_kernels_for(isa);
    for (int weight = 1; weight <= WS_WEIGHT_LIMIT; weight++) {
        check_multiply(kernels, (float)-weight, (float)weight);
        check_multiply(kernels, (float)weight, (float)weight);
        check_multiply(kernels, (float)-weight, (float)-weight / 2);
    }
}
