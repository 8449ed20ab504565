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

static void add_product(const float *a, const float *b, size_t count, float *sum) {
    for (size_t i = 0; i < count; i++) {
        sum[i] += a[i] * b[i];
    }
}

static void gather(const float *restrict x, size_t stride, size_t count, float *restrict y) {
    /* Stereo has its own loop, which is vectorised. */
    for (size_t i = 0; stride == 2 && i < count; i++) {
        y[i] = x[2 * i];
    }
    for (size_t i = 0; stride != 2 && i < count; i++) {
        y[i] = x[i * stride];
    }
}

/* With `b` null, the sum of a. Four sums hide the latency of each addition. */
static inline float sum_products(const float *a, const float *b, size_t count) {
    ws_vfloat sums[4] = {};
    size_t i = 0;
    for (; i + 4 * WS_LANES <= count; i += 4 * WS_LANES) {
        for (size_t v = 0, at = i; v < 4; v++, at += WS_LANES) {
            sums[v] += b ? ws_vload(a + at) * ws_vload(b + at) : ws_vload(a + at);
        }
    }
    for (; i + WS_LANES <= count; i += WS_LANES) {
        sums[0] += b ? ws_vload(a + i) * ws_vload(b + i) : ws_vload(a + i);
    }
    float sum = ws_vsum((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; i < count; i++) {
        sum += b ? a[i] * b[i] : a[i];
    }
    return sum;
}

[[gnu::nonnull]] static float dot(const float *a, const float *b, size_t count) {
    return sum_products(a, b, count);
}

static float total(const float *x, size_t count) {
    return sum_products(x, nullptr, count);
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

static void apply_filters(const ws_filter *filters, size_t count, const float *weights,
                          const float *x, float *y) {
    for (size_t f = 0; f < count; f++) {
        const float *next = x + filters[f].first;
        const float *end = next + filters[f].count;
        ws_vfloat sums = {};
        for (; next < end; next += WS_FILTER_MULTIPLE, weights += WS_FILTER_MULTIPLE) {
            for (size_t i = 0; i < WS_FILTER_MULTIPLE; i += WS_LANES) {
                sums += ws_vload(next + i) * ws_vload(weights + i);
            }
        }
        y[f] = ws_vsum(sums);
    }
}

static void power(const float *restrict parts, size_t count, float *restrict squares) {
    size_t i = 0;
#if defined(WS_KERNEL_AVX2) || defined(WS_KERNEL_AVX512)
    /* Compilers use four slow permutations here, where one does. */
    for (; i + 8 <= count; i += 8) {
        const __m256 low = _mm256_loadu_ps(parts + 2 * i);
        const __m256 high = _mm256_loadu_ps(parts + 2 * i + 8);
        const __m256 re = _mm256_shuffle_ps(low, high, 0x88);
        const __m256 im = _mm256_shuffle_ps(low, high, 0xDD);
        _mm256_storeu_ps(squares + i,
                         (__m256)_mm256_permute4x64_pd((__m256d)(re * re + im * im), 0xD8));
    }
#endif
    for (; i < count; i++) {
        squares[i] = parts[2 * i] * parts[2 * i] + parts[2 * i + 1] * parts[2 * i + 1];
    }
}

/* Whole pairs of floats. Compilers turn these initialisers into shuffles. */
#if WS_LANES >= 8
#define PAIRS 4
#define EACH_PAIR(lanes) {lanes(0), lanes(2), lanes(4), lanes(6)}
#else
#define PAIRS 2
#define EACH_PAIR(lanes) {lanes(0), lanes(2)}
#endif
typedef float pairs __attribute__((vector_size(2 * PAIRS * sizeof(float)), aligned(4), may_alias));

static inline pairs mirrored(pairs x) {
#define SIGNS(i) 1, -1
#define REVERSED(i) x[2 * PAIRS - 2 - (i)], x[2 * PAIRS - 1 - (i)]
#if PAIRS == 4
    /* Or GCC moves each float on its own, which is slower. */
    const pairs reversed = (pairs)_mm256_permute4x64_pd((__m256d)x, 0x1B);
#else
    const pairs reversed = EACH_PAIR(REVERSED);
#endif
    return reversed * (pairs)EACH_PAIR(SIGNS);
}

/* Bins k and count - k share one product, so it works from both ends to the middle. */
static void untangle(const float *x, const float *shares, size_t count, bool is_inverse, float *y) {
#define SWAPPED(i) gap[(i) + 1], gap[i]
#define REAL(i) share[i], share[i]
#define IMAGINARY(i) share[(i) + 1], share[(i) + 1]
    /* The inverse conjugates the shares, and then the result. */
    const pairs signs = EACH_PAIR(SIGNS);
    const pairs turn = is_inverse ? -signs : signs;
    const pairs gain = is_inverse ? signs / (float)count : signs * signs;
    for (size_t k = 0; k <= count / 2; k += PAIRS) {
        const size_t opposite = count - k - PAIRS + 1;
        const pairs start = *(const pairs *)(x + 2 * k);
        const pairs end = mirrored(*(const pairs *)(x + 2 * opposite));
        const pairs a = is_inverse ? end : start;
        const pairs b = is_inverse ? start : end;
        const pairs share = *(const pairs *)(shares + 2 * k);
        const pairs gap = a - b;
        const pairs turned = (pairs)EACH_PAIR(SWAPPED) * (pairs)EACH_PAIR(IMAGINARY);
        const pairs part = gap * (pairs)EACH_PAIR(REAL) - turned * turn;
        *(pairs *)(y + 2 * k) = (b + part) * gain;
        *(pairs *)(y + 2 * opposite) = mirrored((a - part) * gain);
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

static size_t clean(const float *x, size_t count, float limit, float *y) {
    uint32_t bad_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_good = fabsf(x[i]) <= limit;
        bad_count += !is_good;
        y[i] = is_good ? x[i] : 0;
    }
    return bad_count;
}

WS_DEFINE_KERNELS(dsp) = {
    .multiply = multiply,
    .add_scaled = add_scaled,
    .add_product = add_product,
    .gather = gather,
    .dot = dot,
    .sum = total,
    .peak = peak,
    .apply_filters = apply_filters,
    .power = power,
    .untangle = untangle,
    .log = floored_log,
    .clean = clean,
};
