/* From floats to the networks' 7-bit values. For *_kernels.c. */
#ifndef WS_KERNELS_BYTES_H
#define WS_KERNELS_BYTES_H

#include "kernels/product_kernels.h"
#include "kernels/vector.h"

#include <math.h>

constexpr int RUN = WS_TILE_CHANNELS;
constexpr int VECTORS = RUN / WS_LANES;

/* Rounds RUN values to the nearest, adds any residual, and holds them within 7 bits. */
static inline void store_bytes(const ws_vfloat *y, const uint8_t *residual, uint8_t *bytes) {
#if defined(WS_KERNEL_X86)
#if defined(WS_KERNEL_SSE4)
    __m128i packed = _mm_packs_epi16(_mm_packs_epi32(_mm_cvtps_epi32(y[0]), _mm_cvtps_epi32(y[1])),
                                     _mm_packs_epi32(_mm_cvtps_epi32(y[2]), _mm_cvtps_epi32(y[3])));
#elif defined(WS_KERNEL_AVX2)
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
#elif defined(WS_KERNEL_ARM)
    int8x8_t halves[2];
    for (size_t i = 0; i < 2; i++) {
        halves[i] = vqmovn_s16(
            vqmovn_high_s32(vqmovn_s32(vcvtnq_s32_f32(y[2 * i])), vcvtnq_s32_f32(y[2 * i + 1])));
    }
    int8x16_t packed = vcombine_s8(halves[0], halves[1]);
    if (residual) {
        packed = vqaddq_s8(packed, (int8x16_t)vld1q_u8(residual));
    }
    vst1q_u8(bytes, (uint8x16_t)vmaxq_s8(packed, vdupq_n_s8(0)));
#else
    for (int i = 0; i < RUN; i++) {
        float value = rintf(y[i / WS_LANES][i % WS_LANES]) + (float)(residual ? residual[i] : 0);
        bytes[i] = (uint8_t)(value < 0 ? 0 : (value > WS_VALUE_LIMIT ? WS_VALUE_LIMIT : value));
    }
#endif
}

#endif
