#include "kernels/transformer_kernels.h"

#include "kernels/bytes.h"

constexpr size_t PAIR = (size_t)2 * WS_LANES;

static void quantise(const float *x, const float *gains, const float *offsets, size_t count,
                     uint8_t *bytes) {
    for (size_t i = 0; i < count; i += RUN) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0, at = i; v < VECTORS; v++, at += WS_LANES) {
            y[v] = ws_vload(x + at) * ws_vload(gains + at) + ws_vload(offsets + at);
        }
        store_bytes(y, nullptr, bytes + i);
    }
}

static void normalise(const float *x, size_t count, float *y) {
    ws_vfloat sums = {};
    ws_vfloat squares = {};
    for (size_t i = 0; i < count; i += WS_LANES) {
        sums += ws_vload(x + i);
        squares += ws_vload(x + i) * ws_vload(x + i);
    }
    const float mean = ws_vsum(sums) / (float)count;
    const float gain = 1 / sqrtf(fabsf(ws_vsum(squares) / (float)count - mean * mean) + 1e-5F);
    for (size_t i = 0; i < count; i += WS_LANES) {
        ws_vstore(y + i, (ws_vload(x + i) - mean) * gain);
    }
}

static void gelu(float *x, size_t count) {
    for (size_t i = 0; i < count; i += WS_LANES) {
        /* The floor keeps the results clear of the slow subnormal numbers. */
        const ws_vfloat value = ws_vmax(ws_vload(x + i), ws_vsplat(-6));
        ws_vstore(x + i, value / (1 + ws_vexp(value * (-1.5957691F - 0.0713548F * value * value))));
    }
}

typedef struct {
    const float *values;
    size_t stride;
} matrix;

/* WS_TILE_ROWS rows of y = a b. `width` is a multiple of PAIR. */
static inline void multiply_rows(matrix a, matrix b, size_t depth, size_t width, float *y,
                                 size_t y_stride) {
    for (size_t column = 0; column < width; column += PAIR) {
        ws_vfloat sums[WS_TILE_ROWS][2] = {};
        for (size_t d = 0; d < depth; d++) {
            const ws_vfloat left = ws_vload(b.values + d * b.stride + column);
            const ws_vfloat right = ws_vload(b.values + d * b.stride + column + WS_LANES);
#pragma GCC unroll 4
            for (size_t r = 0; r < WS_TILE_ROWS; r++) {
                sums[r][0] += a.values[r * a.stride + d] * left;
                sums[r][1] += a.values[r * a.stride + d] * right;
            }
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < WS_TILE_ROWS; r++) {
            ws_vstore(y + r * y_stride + column, sums[r][0]);
            ws_vstore(y + r * y_stride + column + WS_LANES, sums[r][1]);
        }
    }
}

/* Of the first `count` of `width` scores. */
static inline void softmax(float *scores, size_t count, size_t width) {
    constexpr float NEGLIGIBLE = -30;
    for (size_t i = count; i < width; i++) {
        scores[i] = -INFINITY;
    }
    const float peak = ws_vpeak(scores, width);
    ws_vfloat sums = {};
    for (size_t i = 0; i < width; i += WS_LANES) {
        const ws_vfloat shares =
            ws_vexp(ws_vmax(ws_vload(scores + i) - peak, ws_vsplat(NEGLIGIBLE)));
        ws_vstore(scores + i, shares);
        sums += shares;
    }
    const float gain = 1 / ws_vsum(sums);
    for (size_t i = 0; i < width; i += WS_LANES) {
        ws_vstore(scores + i, ws_vload(scores + i) * gain);
    }
}

static void attend(const ws_attention *head) {
    const size_t count = head->frame_count;
    const size_t width = (count + PAIR - 1) / PAIR * PAIR;
    alignas(64) float keys[WS_HEAD_SIZE * WS_ATTENTION_FRAMES] = {};
    alignas(64) float values[WS_ATTENTION_FRAMES * WS_HEAD_SIZE];
    for (size_t frame = 0; frame < count; frame++) {
        for (size_t i = 0; i < WS_HEAD_SIZE; i++) {
            keys[i * width + frame] = head->keys[frame * head->stride + i];
        }
        memcpy(values + frame * WS_HEAD_SIZE, head->values + frame * head->stride,
               WS_HEAD_SIZE * sizeof(float));
    }
    for (size_t frame = 0; frame < count; frame += WS_TILE_ROWS) {
        alignas(64) float scores[WS_TILE_ROWS * WS_ATTENTION_FRAMES];
        multiply_rows((matrix){head->queries + frame * head->stride, head->stride},
                      (matrix){keys, width}, WS_HEAD_SIZE, width, scores, width);
        for (size_t r = 0; r < WS_TILE_ROWS; r++) {
            softmax(scores + r * width, count, width);
        }
        multiply_rows((matrix){scores, width}, (matrix){values, WS_HEAD_SIZE}, count, WS_HEAD_SIZE,
                      head->outputs + frame * head->output_stride, head->output_stride);
    }
}

WS_DEFINE_KERNELS(transformer) = {quantise, normalise, gelu, attend};
