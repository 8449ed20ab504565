/* The networks' matrix product. Hidden values are 7-bit, and weights lie within +-63, so that four
 * products always fit in 16 bits. Trained weights are mostly small, so that many more do: a
 * product sums in 16 bits over each stretch of weights that no values can make overflow. A stretch
 * is counted in slices, of WS_TILE_DEPTH by WS_TILE_CHANNELS weights. */
#ifndef WS_KERNELS_PRODUCT_KERNELS_H
#define WS_KERNELS_PRODUCT_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>
#include <stdint.h>

enum {
    WS_TILE_ROWS = 4,
    WS_TILE_CHANNELS = 16,
    WS_TILE_DEPTH = 8,
    WS_SLICE_SIZE = WS_TILE_DEPTH * WS_TILE_CHANNELS,
    WS_VALUE_LIMIT = 127,
    WS_WEIGHT_LIMIT = 63
};

/* One matrix of values. Rows may overlap, which makes the product a convolution. */
typedef struct {
    const uint8_t *values;
    size_t stride;
    size_t depth; /* a multiple of WS_TILE_DEPTH */
} ws_term;

/* y = scale (bias + the terms, side by side, times the weights). Every instruction set gives the
 * same bits. */
typedef struct {
    const ws_term *terms;
    size_t term_count;
    size_t row_count;      /* a multiple of WS_TILE_ROWS */
    size_t channel_count;  /* a multiple of WS_TILE_CHANNELS */
    const int8_t *weights; /* [channel / 16][depth / 4][channel % 16][depth % 4] */
    /* At each slice where a stretch starts, its length. None crosses the end of a term. */
    const uint8_t *stretches;
    const int32_t *biases;
    const float *scales;
    float *floats;  /* takes y, unless it is NULL */
    uint8_t *bytes; /* else takes y, rounded, plus any residual, within [0, WS_VALUE_LIMIT] */
    size_t stride;  /* of either. If it is under channel_count, the last row overhangs */
    const uint8_t *residual;
    size_t residual_stride;
    int32_t *sums; /* room for row_count x WS_TILE_CHANNELS */
} ws_product;

typedef struct {
    /* From 1 to slice_count. */
    size_t (*longest_stretch)(const int8_t *weights, size_t slice_count);
    void (*multiply)(const ws_product *product);
} ws_product_kernels;

WS_DECLARE_KERNELS(product)

#endif
