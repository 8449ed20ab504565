#include "kernels/network_kernels.h"

#include "kernels/vector.h"

#include <math.h>

#if defined(WS_KERNEL_AVX2) || defined(WS_KERNEL_AVX512)
#include <immintrin.h>
#elif defined(WS_KERNEL_NEON)
#include <arm_neon.h>
#endif

enum {
    VECTORS = WS_TILE_CHANNELS / WS_LANES,
    RUN = 16
};

/* Each lane of each argument is four bytes. Adds to each lane of `sum` its eight products. */
static inline ws_vint add_products(ws_vint sum, ws_vint x0, ws_vint w0, ws_vint x1, ws_vint w1) {
#if defined(WS_KERNEL_AVX512)
    __m512i pairs = _mm512_add_epi16(_mm512_maddubs_epi16((__m512i)x0, (__m512i)w0),
                                     _mm512_maddubs_epi16((__m512i)x1, (__m512i)w1));
    return sum + (ws_vint)_mm512_madd_epi16(pairs, _mm512_set1_epi16(1));
#elif defined(WS_KERNEL_AVX2)
    __m256i pairs = _mm256_add_epi16(_mm256_maddubs_epi16((__m256i)x0, (__m256i)w0),
                                     _mm256_maddubs_epi16((__m256i)x1, (__m256i)w1));
    return sum + (ws_vint)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
#elif defined(WS_KERNEL_NEON)
    int16x8_t low = vmull_s8(vget_low_s8((int8x16_t)x0), vget_low_s8((int8x16_t)w0));
    low = vmlal_s8(low, vget_low_s8((int8x16_t)x1), vget_low_s8((int8x16_t)w1));
    int16x8_t high = vmull_high_s8((int8x16_t)x0, (int8x16_t)w0);
    high = vmlal_high_s8(high, (int8x16_t)x1, (int8x16_t)w1);
    return (ws_vint)vpadalq_s16((int32x4_t)sum, vpaddq_s16(low, high));
#else
    const int32_t fours[] = {x0[0], x1[0], w0[0], w1[0]};
    int8_t bytes[2 * WS_TILE_DEPTH];
    memcpy(bytes, fours, sizeof bytes);
    for (size_t i = 0; i < WS_TILE_DEPTH; i++) {
        sum[0] += bytes[i] * bytes[WS_TILE_DEPTH + i];
    }
    return sum;
#endif
}

static inline ws_vint load_lanes(const void *source) {
    ws_vint lanes;
    memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

static inline ws_vint repeat_four(const uint8_t *source) {
    int32_t four;
    memcpy(&four, source, sizeof four);
    return four + (ws_vint){0};
}

/* Rounds RUN values to the nearest, adds any residual, and holds them within 7 bits. */
static inline void store_bytes(const ws_vfloat *y, const uint8_t *residual, uint8_t *bytes) {
#if defined(WS_KERNEL_AVX2) || defined(WS_KERNEL_AVX512)
#if defined(WS_KERNEL_AVX2)
    __m256i words = _mm256_packs_epi32(_mm256_cvtps_epi32(y[0]), _mm256_cvtps_epi32(y[1]));
    __m128i halves =
        _mm_packs_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    __m128i packed = _mm_shuffle_epi32(halves, 0xD8);
#else
    __m128i packed = _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(y[0]));
#endif
    if (residual) {
        packed = _mm_adds_epi8(packed, _mm_loadu_si128((const __m128i *)residual));
    }
    _mm_storeu_si128((__m128i *)bytes, _mm_max_epi8(packed, _mm_setzero_si128()));
#else
    for (int i = 0; i < RUN; i++) {
        float value = rintf(y[i / WS_LANES][i % WS_LANES]) + (float)(residual ? residual[i] : 0);
        bytes[i] = (uint8_t)(value < 0 ? 0 : (value > WS_VALUE_LIMIT ? WS_VALUE_LIMIT : value));
    }
#endif
}

static inline void store_row(const ws_product *product, const ws_vint *sums, size_t row,
                             size_t channel) {
    ws_vfloat y[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        y[v] = __builtin_convertvector(sums[v], ws_vfloat) *
               ws_vload(product->scales + channel + v * WS_LANES);
    }
    size_t at = row * product->stride + channel;
    if (product->floats) {
        memcpy(product->floats + at, y, sizeof y);
    } else {
        size_t residual_at = row * product->residual_stride + channel;
        store_bytes(y, product->residual ? product->residual + residual_at : NULL,
                    product->bytes + at);
    }
}

/* Returns the weights that follow this tile's. */
static inline const int8_t *multiply_tile(const ws_product *product, const int8_t *weights,
                                          size_t row, size_t channel) {
    ws_vint sums[WS_TILE_ROWS][VECTORS];
    for (size_t r = 0; r < WS_TILE_ROWS; r++) {
        for (size_t v = 0; v < VECTORS; v++) {
            sums[r][v] = load_lanes(product->biases + channel + v * WS_LANES);
        }
    }
    for (size_t t = 0; t < product->term_count; t++) {
        const size_t stride = product->terms[t].stride;
        const uint8_t *x = product->terms[t].values + row * stride;
        const uint8_t *end = x + product->terms[t].depth;
        for (; x < end; x += WS_TILE_DEPTH, weights += (size_t)WS_TILE_DEPTH * WS_TILE_CHANNELS) {
            for (size_t r = 0; r < WS_TILE_ROWS; r++) {
                ws_vint x0 = repeat_four(x + r * stride);
                ws_vint x1 = repeat_four(x + r * stride + 4);
                for (size_t v = 0; v < VECTORS; v++) {
                    ws_vint w0 = load_lanes(weights + v * sizeof w0);
                    ws_vint w1 = load_lanes(weights + (VECTORS + v) * sizeof w0);
                    sums[r][v] = add_products(sums[r][v], x0, w0, x1, w1);
                }
            }
        }
    }
#pragma GCC unroll 4
    for (size_t r = 0; r < WS_TILE_ROWS; r++) {
        store_row(product, sums[r], row + r, channel);
    }
    return weights;
}

static void multiply(const ws_product *shared) {
    /* A copy, which the stores to bytes cannot alias. */
    const ws_product product = *shared;
    const int8_t *weights = product.weights;
    for (size_t channel = 0; channel < product.channel_count; channel += WS_TILE_CHANNELS) {
        const int8_t *next = weights;
        for (size_t row = 0; row < product.row_count; row += WS_TILE_ROWS) {
            next = multiply_tile(&product, weights, row, channel);
        }
        weights = next;
    }
}

static void softmax(const float *logits, size_t count, uint8_t *shares) {
    ws_vfloat peaks = ws_vload(logits);
    for (size_t i = 0; i < count; i += WS_LANES) {
        peaks = ws_vmax(peaks, ws_vload(logits + i));
    }
    float peak = peaks[0];
    for (int lane = 1; lane < WS_LANES; lane++) {
        peak = peaks[lane] > peak ? peaks[lane] : peak;
    }
    ws_vfloat sums = {0};
    for (size_t i = 0; i < count; i += WS_LANES) {
        sums += ws_vexp(ws_vload(logits + i) - peak);
    }
    const float gain = WS_VALUE_LIMIT / ws_vsum(sums);
    for (size_t i = 0; i < count; i += RUN) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0; v < VECTORS; v++) {
            y[v] = gain * ws_vexp(ws_vload(logits + i + v * WS_LANES) - peak);
        }
        store_bytes(y, NULL, shares + i);
    }
}

static void sigmoid(float *x, size_t count) {
    /* Keeps the results, and their squares, clear of the slow subnormal numbers. */
    const ws_vfloat lowest = ws_vsplat(-16);
    for (size_t i = 0; i < count; i += WS_LANES) {
        ws_vstore(x + i, 1 / (1 + ws_vexp(-ws_vmax(ws_vload(x + i), lowest))));
    }
}

static void maximum(const uint8_t *restrict values, size_t positions, size_t channels,
                    uint8_t *restrict maxima) {
    memcpy(maxima, values, channels);
    for (size_t p = 1; p < positions; p++) {
        for (size_t c = 0; c < channels; c++) {
            uint8_t value = values[p * channels + c];
            maxima[c] = value > maxima[c] ? value : maxima[c];
        }
    }
}

static void levels(const float *powers, float gain, size_t count, uint8_t *bytes) {
    const float db_per_step = 0.6F;
    const float steps_per_log = 10 / (2.302585093F * db_per_step);
    const float steps_at_one = 120;
    for (size_t i = 0; i < count; i += RUN) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0; v < VECTORS; v++) {
            ws_vfloat power = ws_vload(powers + i + v * WS_LANES) * gain + 1e-12F;
            y[v] = ws_vlog(power) * steps_per_log + steps_at_one;
        }
        store_bytes(y, NULL, bytes + i);
    }
}

static void describe_bins(const float *restrict pairs, const float *restrict tilt, float gain,
                          size_t count, float *restrict phases, uint8_t *bin_levels,
                          uint8_t *steadiness) {
    /* The phase of a bin under the lowest level is rounding noise, so it fades to nothing. */
    const float faint = 1e-8F;
    const float root_gain = sqrtf(gain);
    for (size_t first = 0; first < count; first += RUN, phases += (size_t)4 * RUN) {
        float powers[RUN];
        float cosines[RUN];
        for (size_t i = 0; i < RUN; i++) {
            float re = pairs[2 * (first + i)] * root_gain;
            float im = pairs[2 * (first + i) + 1] * root_gain;
            powers[i] = (re * re + im * im) * tilt[first + i];
            float shrink = sqrtf(tilt[first + i] / (powers[i] + faint));
            re *= shrink;
            im *= shrink;
            float *last = phases + i;
            float *advance = last + (size_t)2 * RUN;
            float advance_re = re * last[0] + im * last[RUN];
            float advance_im = im * last[0] - re * last[RUN];
            cosines[i] = 32 + 32 * (advance_re * advance[0] + advance_im * advance[RUN]);
            last[0] = re;
            last[RUN] = im;
            advance[0] = advance_re;
            advance[RUN] = advance_im;
        }
        ws_vfloat y[VECTORS];
        memcpy(y, cosines, sizeof y);
        store_bytes(y, NULL, steadiness + first);
        levels(powers, 1, RUN, bin_levels + first);
    }
}

WS_DEFINE_KERNELS(network) = {multiply, softmax, sigmoid, maximum, levels, describe_bins};
