#include "check.h"

#include "kernels/transformer_kernels.h"

#include <math.h>

constexpr size_t COUNT = 48;

static void check_rows(const ws_transformer_kernels *kernels) {
    float x[COUNT];
    float gains[COUNT];
    float offsets[COUNT];
    float y[COUNT];
    float expected[COUNT];
    uint8_t bytes[COUNT];
    fill_random(x, COUNT, -8, 9);
    fill_random(gains, COUNT, 2, 20);
    fill_random(offsets, COUNT, 40, 80);
    kernels->quantise(x, gains, offsets, COUNT, bytes);
    float mean = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const float wanted = fminf(fmaxf(x[i] * gains[i] + offsets[i], 0), WS_VALUE_LIMIT);
        expect_true("quantise", fabsf((float)bytes[i] - wanted) < 0.501F);
        mean += x[i] / COUNT;
    }
    float variance = 0;
    for (size_t i = 0; i < COUNT; i++) {
        variance += (x[i] - mean) * (x[i] - mean) / COUNT;
    }
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = (x[i] - mean) / sqrtf(variance);
    }
    kernels->normalise(x, COUNT, y);
    expect_close("normalise", y, expected, COUNT, 1e-5F);
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = x[i] * (1 + erff(x[i] / sqrtf(2))) / 2;
    }
    kernels->gelu(x, COUNT);
    expect_close("gelu", x, expected, COUNT, 1e-3F);
}

static void check_attention(const ws_transformer_kernels *kernels, size_t frame_count) {
    constexpr size_t STRIDE = 3 * WS_HEAD_SIZE;
    static float rows[WS_ATTENTION_FRAMES * STRIDE];
    static float outputs[WS_ATTENTION_FRAMES * WS_HEAD_SIZE];
    fill_random(rows, WS_ATTENTION_FRAMES * STRIDE, -1, 1);
    const ws_attention head = {rows,        rows + WS_HEAD_SIZE, rows + 2 * WS_HEAD_SIZE,
                               STRIDE,      frame_count,         outputs,
                               WS_HEAD_SIZE};
    kernels->attend(&head);
    for (size_t frame = 0; frame < frame_count; frame++) {
        float expected[WS_HEAD_SIZE] = {};
        float total = 0;
        for (size_t other = 0; other < frame_count; other++) {
            float score = 0;
            for (size_t i = 0; i < WS_HEAD_SIZE; i++) {
                score += head.queries[frame * STRIDE + i] * head.keys[other * STRIDE + i];
            }
            total += expf(score);
            for (size_t i = 0; i < WS_HEAD_SIZE; i++) {
                expected[i] +=
                    expf(score) / total * (head.values[other * STRIDE + i] - expected[i]);
            }
        }
        expect_close("attend", outputs + frame * WS_HEAD_SIZE, expected, WS_HEAD_SIZE, 1e-4F);
    }
}

void check_transformer(ws_isa isa) {
    const ws_transformer_kernels *kernels = ws_transformer_kernels_for(isa);
    check_rows(kernels);
    check_attention(kernels, 1);
    check_attention(kernels, 38);
    check_attention(kernels, WS_ATTENTION_FRAMES);
}
