#include "kernels/dsp_kernels.h"

#include "kernels/vector.h"

#include <math.h>

static void multiply(const float *a, const float *b, size_t count, float *product) {
    for (size_t i = 0; i < count; i++) {
        product[i] = a[i] * b[i];
    }
}

static void add_scaled(const float *x, float gain, size_t count, float *sum) {
    for (size_t i = 0; i < count; i++) {
        sum[i] += gain * x[i];
    }
}

static float dot(const float *a, const float *b, size_t count) {
    ws_vfloat even = {0};
    ws_vfloat odd = {0};
    size_t i = 0;
    for (; i + 2 * WS_LANES <= count; i += 2 * WS_LANES) {
        even += ws_vload(a + i) * ws_vload(b + i);
        odd += ws_vload(a + i + WS_LANES) * ws_vload(b + i + WS_LANES);
    }
    if (i + WS_LANES <= count) {
        even += ws_vload(a + i) * ws_vload(b + i);
        i += WS_LANES;
    }
    float sum = ws_vsum(even + odd);
    for (; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static float total(const float *x, size_t count) {
    ws_vfloat sums = {0};
    size_t i = 0;
    for (; i + WS_LANES <= count; i += WS_LANES) {
        sums += ws_vload(x + i);
    }
    float sum = ws_vsum(sums);
    for (; i < count; i++) {
        sum += x[i];
    }
    return sum;
}

/* Floats without their sign order as their bits do, and compilers vectorise an integer maximum. */
static float peak(const float *x, size_t count) {
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, x + i, sizeof bits);
        bits &= INT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    float result;
    memcpy(&result, &largest, sizeof result);
    return result;
}

static void power(const float *restrict pairs, size_t count, float *restrict squares) {
    for (size_t i = 0; i < count; i++) {
        squares[i] = pairs[2 * i] * pairs[2 * i] + pairs[2 * i + 1] * pairs[2 * i + 1];
    }
}

static void floored_log(float *x, size_t count, float floor) {
    size_t i = 0;
    for (; i + WS_LANES <= count; i += WS_LANES) {
        ws_vstore(x + i, ws_vlog(ws_vmax(ws_vload(x + i), ws_vsplat(floor))));
    }
    for (; i < count; i++) {
        x[i] = ws_vlog(ws_vmax(ws_vsplat(x[i]), ws_vsplat(floor)))[0];
    }
}

static size_t clean(float *x, size_t count, float limit) {
    size_t bad_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_good = fabsf(x[i]) <= limit;
        bad_count += !is_good;
        x[i] = is_good ? x[i] : 0;
    }
    return bad_count;
}

WS_DEFINE_KERNELS(dsp) = {
    .multiply = multiply,
    .add_scaled = add_scaled,
    .dot = dot,
    .sum = total,
    .peak = peak,
    .power = power,
    .log = floored_log,
    .clean = clean,
};
