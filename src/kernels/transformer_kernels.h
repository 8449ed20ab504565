/* A transformer's inner loops, other than its product. Counts of values are multiples of 16. */
#ifndef WS_KERNELS_TRANSFORMER_KERNELS_H
#define WS_KERNELS_TRANSFORMER_KERNELS_H

#include "kernels/product_kernels.h"

constexpr size_t WS_HEAD_SIZE = 64;
constexpr size_t WS_ATTENTION_FRAMES = 96;

/* One head: each frame's output is the mean of all the frames' values, weighted by the softmax of
 * its query times their keys. Each matrix has WS_HEAD_SIZE columns. */
typedef struct {
    const float *queries, *keys, *values;
    size_t stride;
    /* From 1 to WS_ATTENTION_FRAMES. Queries and outputs go on to a multiple of WS_TILE_ROWS. */
    size_t frame_count;
    float *outputs;
    size_t output_stride;
} ws_attention;

typedef struct {
    /* bytes[i] is x[i] gains[i] + offsets[i], rounded, within [0, WS_VALUE_LIMIT]. */
    void (*quantise)(const float *x, const float *gains, const float *offsets, size_t count,
                     uint8_t *bytes);
    /* To a mean of 0 and a variance of 1. */
    void (*normalise)(const float *x, size_t count, float *y);
    /* The tanh form of Hendrycks and Gimpel (2016). */
    void (*gelu)(float *x, size_t count);
    void (*attend)(const ws_attention *head);
} ws_transformer_kernels;

WS_DECLARE_KERNELS(transformer)

#endif
