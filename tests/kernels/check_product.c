#include "check.h"

#include "kernels/product_kernels.h"

#include <math.h>
#include <string.h>

constexpr int ROWS = 8;
constexpr int CHANNELS = 32;
constexpr int TILES = CHANNELS / WS_TILE_CHANNELS;
constexpr int TERMS = 2;
constexpr int DEPTH = 56;
constexpr int TERM_BLOCKS = 20;
constexpr int BLOCKS = TILES * TERMS * TERM_BLOCKS;
constexpr int STRIDE = 8;
constexpr int CELLS = ROWS * CHANNELS;

static void fill_bytes(void *bytes, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        fill_random(&value, 1, low, high);
        ((int8_t *)bytes)[i] = (int8_t)lrintf(value);
    }
}

static int32_t bias_of(size_t channel) {
    return 100 * (int32_t)channel - 1000;
}

static float expected_product(const ws_product *product, size_t row, size_t channel) {
    const ws_weights *weights = &product->weights;
    const size_t first = (TILES - 1 - channel / WS_TILE_CHANNELS) * TERMS * TERM_BLOCKS;
    int32_t sum = bias_of(channel);
    for (size_t i = 0; i < (size_t)TERMS * TERM_BLOCKS; i++) {
        const ws_term *term = &product->terms[i / TERM_BLOCKS];
        for (size_t d = 0; d < WS_BLOCK_DEPTH; d++) {
            sum += term->values[row * term->stride + weights->offsets[first + i] + d] *
                   weights->blocks[first + i].weights[channel % WS_TILE_CHANNELS][d];
        }
    }
    return (float)sum * weights->scales[channel];
}

static void find_stretches(const ws_product_kernels *kernels, const ws_weight_block *blocks,
                           ws_stretch *stretches, int32_t *biases) {
    for (size_t i = 0; i < BLOCKS; i += stretches++->length) {
        *stretches = kernels->find_stretch(blocks + i, TERM_BLOCKS - i % TERM_BLOCKS);
        stretches->term = (uint8_t)(i / TERM_BLOCKS % TERMS);
        stretches->ends_tile = (i + stretches->length) % (BLOCKS / TILES) == 0;
        for (size_t c = 0; c < WS_TILE_CHANNELS; c++) {
            biases[(TILES - 1 - i / (BLOCKS / TILES)) * WS_TILE_CHANNELS + c] -=
                stretches->starts[c][0] + stretches->starts[c][1];
        }
    }
}

/* Weights of one sign meet the largest and the smallest values, which would show a 16-bit overflow.
 */
static void check_multiply(const ws_product_kernels *kernels, float lowest, float highest) {
    uint8_t values[TERMS][ROWS * DEPTH];
    uint8_t residual[CELLS];
    uint8_t bytes[CELLS];
    ws_weight_block blocks[BLOCKS];
    uint32_t offsets[BLOCKS];
    ws_stretch stretches[BLOCKS];
    int32_t biases[CHANNELS];
    float scales[CHANNELS];
    float floats[CELLS];
    fill_bytes(values, sizeof values, lowest * highest > 0 ? WS_VALUE_LIMIT : 0, WS_VALUE_LIMIT);
    memset(values[1], 0, DEPTH);
    fill_bytes(blocks, sizeof blocks, lowest, highest);
    fill_bytes(residual, CELLS, 0, WS_VALUE_LIMIT);
    fill_random(scales, CHANNELS, 1e-4F, 1e-2F);
    for (size_t c = 0; c < CHANNELS; c++) {
        biases[c] = bias_of(c);
    }
    for (size_t i = 0; i < BLOCKS; i++) {
        offsets[i] = (uint32_t)(i * 5 * WS_BLOCK_DEPTH % DEPTH);
    }
    find_stretches(kernels, blocks, stretches, biases);
    const ws_term terms[TERMS] = {{values[0], STRIDE}, {values[1], DEPTH}};
    const ws_weights weights = {CHANNELS, blocks, offsets, stretches, biases, scales};
    int32_t sums[ROWS * WS_TILE_CHANNELS];
    ws_product product = {terms, ROWS, weights, floats, bytes, CHANNELS, residual, CHANNELS, sums};
    kernels->multiply(&product);
    product.floats = nullptr;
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
