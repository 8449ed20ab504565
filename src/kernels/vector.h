/* Vectors of the width that this build of the kernels has, through the vector extension of GCC and
 * Clang: the arithmetic operators work on them. The plain build has one lane. For *_kernels.c. */
#ifndef WS_KERNELS_VECTOR_H
#define WS_KERNELS_VECTOR_H

#include <stdint.h>
#include <string.h>

#if defined(WS_KERNEL_SSE4) || defined(WS_KERNEL_AVX2) || defined(WS_KERNEL_AVX512)
#define WS_KERNEL_X86
#include <immintrin.h>
#elif defined(WS_KERNEL_NEON) || defined(WS_KERNEL_DOTPROD)
#define WS_KERNEL_ARM
#include <arm_neon.h>
#endif

#if defined(WS_KERNEL_AVX512)
#define WS_LANES 16
#elif defined(WS_KERNEL_AVX2)
#define WS_LANES 8
#elif !defined(WS_KERNEL_PLAIN)
#define WS_LANES 4
#else
#define WS_LANES 1
#endif

typedef float ws_vfloat __attribute__((vector_size(4 * WS_LANES)));
typedef int32_t ws_vint __attribute__((vector_size(4 * WS_LANES)));

/* Loads and stores need no alignment. */
static inline ws_vfloat ws_vload(const float *source) {
    ws_vfloat vector;
    memcpy(&vector, source, sizeof vector);
    return vector;
}

static inline void ws_vstore(float *target, ws_vfloat vector) {
    memcpy(target, &vector, sizeof vector);
}

static inline ws_vfloat ws_vsplat(float value) {
    return value - (ws_vfloat){};
}

/* `mask` is the result of a comparison. */
static inline ws_vfloat ws_vselect(ws_vint mask, ws_vfloat if_set, ws_vfloat if_clear) {
    return (ws_vfloat)((mask & (ws_vint)if_set) | (~mask & (ws_vint)if_clear));
}

static inline ws_vfloat ws_vmax(ws_vfloat a, ws_vfloat b) {
    return ws_vselect(a > b, a, b);
}

static inline ws_vfloat ws_vmin(ws_vfloat a, ws_vfloat b) {
    return ws_vselect(a < b, a, b);
}

static inline float ws_vsum(ws_vfloat vector) {
#if WS_LANES == 1
    return vector[0];
#else
    float __attribute__((vector_size(16))) quarters[WS_LANES / 4];
    memcpy(quarters, &vector, sizeof vector);
    for (int i = 1; i < WS_LANES / 4; i++) {
        quarters[0] += quarters[i];
    }
    return (quarters[0][0] + quarters[0][2]) + (quarters[0][1] + quarters[0][3]);
#endif
}

/* The largest of `count` values, a multiple of WS_LANES. */
static inline float ws_vpeak(const float *values, size_t count) {
    ws_vfloat peaks = ws_vload(values);
    for (size_t i = WS_LANES; i < count; i += WS_LANES) {
        peaks = ws_vmax(peaks, ws_vload(values + i));
    }
    float peak = peaks[0];
    for (int lane = 1; lane < WS_LANES; lane++) {
        peak = peaks[lane] > peak ? peaks[lane] : peak;
    }
    return peak;
}

/* e^x, with x held within [-87, 88] so that the result is a normal number. Writes x as
 * n ln 2 + r and sums Taylor's series in r; the relative error is under 1e-6. */
static inline ws_vfloat ws_vexp(ws_vfloat x) {
    x = ws_vmin(ws_vmax(x, ws_vsplat(-87.0F)), ws_vsplat(88.0F));
    const ws_vint biased = __builtin_convertvector(x * 1.44269504F + 127.5F, ws_vint);
    const ws_vfloat n = __builtin_convertvector(biased - 127, ws_vfloat);
    const ws_vfloat r = x - n * 0.693359375F + n * 2.12194440e-4F;
    ws_vfloat series = r * (1.0F / 720) + 1.0F / 120;
    series = series * r + 1.0F / 24;
    series = series * r + 1.0F / 6;
    series = series * r + 0.5F;
    series = series * r + 1.0F;
    series = series * r + 1.0F;
    return series * (ws_vfloat)(biased << 23);
}

/* ln x for a positive normal x. Writes x as 2^n m with m near 1, and sums the series of
 * 2 atanh((m - 1) / (m + 1)). */
static inline ws_vfloat ws_vlog(ws_vfloat x) {
    const int32_t root_half = 0x3f3504f3;
    const ws_vint offset = (ws_vint)x - root_half;
    const ws_vfloat n = __builtin_convertvector(offset >> 23, ws_vfloat);
    const ws_vfloat m = (ws_vfloat)((offset & 0x007fffff) + root_half);
    const ws_vfloat s = (m - 1.0F) / (m + 1.0F);
    const ws_vfloat square = s * s;
    ws_vfloat series = square * (2.0F / 7) + 2.0F / 5;
    series = series * square + 2.0F / 3;
    series = series * square + 2.0F;
    return n * 0.693147181F + s * series;
}

#endif
