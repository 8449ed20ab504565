/* The networks' matrix product. Weights come in blocks, of WS_TILE_CHANNELS channels by
 * WS_BLOCK_DEPTH values, and blocks of zeros are left out. Values are 7-bit, and weights lie within
 * +-63, so that four products always fit in 16 bits. Trained weights are mostly small, so that many
 * more do: a product sums in 16 bits over each stretch of blocks that no values can make overflow.
 */
#ifndef WS_KERNELS_PRODUCT_KERNELS_H
#define WS_KERNELS_PRODUCT_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>
#include <stdint.h>

constexpr int WS_TILE_ROWS = 4;
constexpr int WS_TILE_CHANNELS = 16;
constexpr int WS_BLOCK_DEPTH = 4;
constexpr int WS_VALUE_LIMIT = 127;
constexpr int WS_WEIGHT_LIMIT = 63;

typedef struct {
    int8_t weights[WS_TILE_CHANNELS][WS_BLOCK_DEPTH];
} ws_weight_block;

/* Each channel has two 16-bit sums, for a block's first two values and its last two. They start at
 * minus the middle of the range that they can reach. */
typedef struct {
    int16_t starts[WS_TILE_CHANNELS][2];
    uint8_t length; /* in blocks */
    uint8_t term;   /* whose values its blocks meet */
    bool ends_tile;
} ws_stretch;

/* The three lists run from the last tile of channels to the first. Each tile has a stretch. */
typedef struct {
    size_t channel_count; /* a multiple of WS_TILE_CHANNELS */
    ws_weight_block *blocks;
    uint32_t *offsets; /* of each block's values, from the start of a row */
    ws_stretch *stretches;
    int32_t *biases; /* less the stretches' starts */
    float *scales;
} ws_weights;

/* One matrix of values. Rows may overlap, which makes the product a convolution. */
typedef struct {
    const uint8_t *values;
    size_t stride;
} ws_term;

/* y = scale (bias + the terms times the weights). Every instruction set gives the same bits. */
typedef struct {
    const ws_term *terms;
    size_t row_count; /* a multiple of WS_TILE_ROWS */
    ws_weights weights;
    float *floats;  /* takes y, unless it is null */
    uint8_t *bytes; /* else takes y, rounded, plus any residual, within [0, WS_VALUE_LIMIT] */
    size_t stride;  /* of either. If it is under the channel count, the last row overhangs */
    const uint8_t *residual;
    size_t residual_stride;
    int32_t *sums; /* room for row_count x WS_TILE_CHANNELS */
} ws_product;

typedef struct {
    /* The longest, from 1 to block_count. The caller fills in the last two fields. */
    ws_stretch (*find_stretch)(const ws_weight_block *blocks, size_t block_count);
    void (*multiply)(const ws_product *product);
} ws_product_kernels;

WS_DECLARE_KERNELS(product)

#endif
