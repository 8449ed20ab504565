#include "check.h"

#include "kernels/dsp_kernels.h"

#include <complex.h>
#include <math.h>
#include <string.h>

constexpr int MAX_COUNT = 70;

static void check_arithmetic(const ws_dsp_kernels *kernels, size_t count) {
    const ws_dsp_kernels *plain = ws_dsp_kernels_for(WS_ISA_PLAIN);
    float a[2 * MAX_COUNT];
    float b[MAX_COUNT];
    float actual[MAX_COUNT] = {};
    float expected[MAX_COUNT] = {};
    fill_random(a, 2 * MAX_COUNT, -1, 1);
    fill_random(b, MAX_COUNT, -1, 1);

    kernels->multiply(a, b, count, actual);
    plain->multiply(a, b, count, expected);
    expect_close("multiply", actual, expected, MAX_COUNT, 0);
    kernels->add_scaled(a, 0.3F, count, actual);
    plain->add_scaled(a, 0.3F, count, expected);
    expect_close("add_scaled", actual, expected, MAX_COUNT, 1e-6F);
    kernels->add_product(a, b, count, actual);
    plain->add_product(a, b, count, expected);
    expect_close("add_product", actual, expected, MAX_COUNT, 1e-6F);
    kernels->power(a, count, actual);
    plain->power(a, count, expected);
    expect_close("power", actual, expected, MAX_COUNT, 1e-6F);
    for (size_t stride = 1; stride <= 2; stride++) {
        kernels->gather(a, stride, count, actual);
        for (size_t i = 0; i < count; i++) {
            expect_true("gather", actual[i] == a[i * stride]);
        }
    }
    actual[0] = kernels->dot(a, b, count);
    expected[0] = plain->dot(a, b, count);
    expect_close("dot", actual, expected, 1, 1e-5F);
    actual[0] = kernels->sum(a, count);
    expected[0] = plain->sum(a, count);
    expect_close("sum", actual, expected, 1, 1e-5F);
    expect_true("peak", kernels->peak(a, count) == plain->peak(a, count));
}

static void check_log(const ws_dsp_kernels *kernels, size_t count) {
    float actual[MAX_COUNT];
    float expected[MAX_COUNT];
    fill_random(expected, count, -40, 40);
    for (size_t i = 0; i < count; i++) {
        actual[i] = expf(expected[i]);
        expected[i] = fmaxf(expected[i], -30);
    }
    kernels->log(actual, count, expf(-30));
    expect_close("log", actual, expected, count, 1e-6F);
}

static void check_clean(const ws_dsp_kernels *kernels) {
    float actual[MAX_COUNT];
    float expected[MAX_COUNT];
    fill_random(actual, MAX_COUNT, -1, 1);
    memcpy(expected, actual, sizeof actual);
    actual[1] = NAN;
    actual[20] = -INFINITY;
    actual[MAX_COUNT - 1] = 3;
    expected[1] = expected[20] = expected[MAX_COUNT - 1] = 0;
    expect_true("clean", kernels->clean(actual, MAX_COUNT, 2, actual) == 3);
    expect_close("clean", actual, expected, MAX_COUNT, 0);
}

static void check_untangle(const ws_dsp_kernels *kernels, bool is_inverse) {
    constexpr int COUNT = 24;
    float complex x[COUNT + 1];
    float complex shares[COUNT + 1];
    float complex actual[COUNT + 1];
    float complex expected[COUNT + 1];
    fill_random((float *)x, 2 * COUNT + 2, -1, 1);
    fill_random((float *)shares, COUNT + 2, -1, 1);
    shares[COUNT / 2] = crealf(shares[COUNT / 2]);
    for (size_t k = 0; k < COUNT / 2; k++) {
        shares[COUNT - k] = conjf(shares[k]);
    }
    for (size_t k = 0; k <= COUNT; k++) {
        const size_t a = is_inverse ? COUNT - k : k;
        expected[k] = shares[k] * x[a] + (1 - shares[k]) * conjf(x[COUNT - a]);
        expected[k] /= is_inverse ? COUNT : 1;
    }
    kernels->untangle((float *)x, (float *)shares, COUNT, is_inverse, (float *)actual);
    expect_close("untangle", (float *)actual, (float *)expected, 2 * COUNT + 2, 1e-6F);
}

static void check_filters(const ws_dsp_kernels *kernels) {
    static const ws_filter filters[] = {{3, 16}, {0, 32}, {50, 16}};
    float x[MAX_COUNT];
    float weights[MAX_COUNT];
    float actual[3];
    float expected[3] = {};
    fill_random(x, MAX_COUNT, -1, 1);
    fill_random(weights, MAX_COUNT, -1, 1);
    const float *weight = weights;
    for (size_t f = 0; f < 3; f++) {
        for (size_t i = 0; i < filters[f].count; i++) {
            expected[f] += x[filters[f].first + i] * *weight++;
        }
    }
    kernels->apply_filters(filters, 3, weights, x, actual);
    expect_close("apply_filters", actual, expected, 3, 1e-5F);
}

void check_dsp(ws_isa isa) {
    const ws_dsp_kernels *kernels = ws_dsp_kernels_for(isa);
    for (size_t count = 0; count <= MAX_COUNT; count++) {
        check_arithmetic(kernels, count);
        check_log(kernels, count);
    }
    check_clean(kernels);
    check_filters(kernels);
    check_untangle(kernels, false);
    check_untangle(kernels, true);
}
