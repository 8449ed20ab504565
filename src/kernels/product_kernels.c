#include "kernels/product_kernels.h"

#include "kernels/bytes.h"

#include <stdlib.h>

constexpr int LONGEST_STRETCH = 12; /* blocks */
/* As many as have registers for their sums. */
#if defined(WS_KERNEL_SSE4) || defined(WS_KERNEL_NEON)
constexpr int ROWS = WS_TILE_ROWS / 2;
#else
constexpr int ROWS = WS_TILE_ROWS;
#endif

/* Each lane of `x` and `w` is four bytes. A `short_sums` gathers their products in two halves of 16
 * bits, and `widen` adds the halves. */
#if defined(WS_KERNEL_X86)
#if defined(WS_KERNEL_AVX512)
typedef __m512i native;
#define INTRINSIC(name) _mm512_##name
#elif defined(WS_KERNEL_AVX2)
typedef __m256i native;
#define INTRINSIC(name) _mm256_##name
#else
typedef __m128i native;
#define INTRINSIC(name) _mm_##name
#endif
/* Or GCC reorders the products until it runs out of registers, and loads weights for each row. */
#define KEEP_IN_REGISTER(vector) __asm__("" : "+v"(vector))

typedef uint16_t split_lanes __attribute__((vector_size(4 * WS_LANES)));

static inline ws_vint add_halves(split_lanes halves) {
    return (ws_vint)INTRINSIC(madd_epi16)((native)halves, (native)((split_lanes){} + 1));
}
#endif

#if defined(WS_KERNEL_VNNI)
typedef ws_vint short_sums;

static inline short_sums begin(ws_vint halves) {
    return add_halves((split_lanes)halves);
}

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    return (short_sums)INTRINSIC(dpbusd_epi32)((native)sums, (native)x, (native)w);
}

static inline ws_vint widen(short_sums sums) {
    return sums;
}
#elif defined(WS_KERNEL_X86)
typedef split_lanes short_sums;

static inline short_sums begin(ws_vint halves) {
    return (short_sums)halves;
}

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    sums += (short_sums)INTRINSIC(maddubs_epi16)((native)x, (native)w);
    KEEP_IN_REGISTER(sums);
    return sums;
}

static inline ws_vint widen(short_sums sums) {
    return add_halves(sums);
}
#elif defined(WS_KERNEL_DOTPROD)
typedef int32x4_t short_sums;

static inline short_sums begin(ws_vint halves) {
    return vpaddlq_s16((int16x8_t)halves);
}

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    return vdotq_s32(sums, (int8x16_t)x, (int8x16_t)w);
}

static inline ws_vint widen(short_sums sums) {
    return sums;
}
#elif defined(WS_KERNEL_NEON)
typedef struct {
    int16x8_t low, high;
} short_sums;

static inline short_sums begin(ws_vint halves) {
    return (short_sums){vzip1q_s16((int16x8_t)halves, vdupq_n_s16(0)),
                        vzip2q_s16((int16x8_t)halves, vdupq_n_s16(0))};
}

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    return (short_sums){vmlal_s8(sums.low, vget_low_s8((int8x16_t)x), vget_low_s8((int8x16_t)w)),
                        vmlal_high_s8(sums.high, (int8x16_t)x, (int8x16_t)w)};
}

static inline ws_vint widen(short_sums sums) {
    return (ws_vint)vpaddlq_s16(vpaddq_s16(sums.low, sums.high));
}
#else
typedef int32_t short_sums;

static inline short_sums begin(ws_vint halves) {
    return (int16_t)halves[0] + (halves[0] >> 16);
}

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    int8_t bytes[2][WS_BLOCK_DEPTH];
    memcpy(bytes[0], &x, WS_BLOCK_DEPTH);
    memcpy(bytes[1], &w, WS_BLOCK_DEPTH);
    for (size_t i = 0; i < WS_BLOCK_DEPTH; i++) {
        sums += bytes[0][i] * bytes[1][i];
    }
    return sums;
}

static inline ws_vint widen(short_sums sums) {
    return (ws_vint){sums};
}
#endif

#ifndef KEEP_IN_REGISTER
#define KEEP_IN_REGISTER(vector) (void)(vector)
#endif

/* Or GCC works each row's address out again for each block. */
#define KEEP_POINTER(pointer) __asm__("" : "+r"(pointer))

static inline ws_vint load_lanes(const void *source) {
    ws_vint lanes;
    memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

static inline ws_vint repeat_four(const uint8_t *source) {
    int32_t four;
    memcpy(&four, source, sizeof four);
    return four + (ws_vint){};
}

static ws_stretch find_stretch(const ws_weight_block *blocks, size_t block_count) {
    constexpr int HALVES = 2 * WS_TILE_CHANNELS;
    constexpr int LIMIT = 2 * (INT16_MAX - 1) / WS_VALUE_LIMIT;
    int16_t sums[HALVES] = {};
    int16_t sizes[HALVES] = {};
    ws_stretch stretch = {};
    for (; stretch.length < block_count && stretch.length < LONGEST_STRETCH; stretch.length++) {
        const int8_t *pairs = (const int8_t *)&blocks[stretch.length];
        int16_t widest = 0;
        for (size_t i = 0; i < HALVES; i++) {
            sizes[i] = (int16_t)(sizes[i] + abs(pairs[2 * i]) + abs(pairs[2 * i + 1]));
            widest = (int16_t)(sizes[i] > widest ? sizes[i] : widest);
        }
        if (widest > LIMIT) {
            break;
        }
        for (size_t i = 0; i < HALVES; i++) {
            sums[i] = (int16_t)(sums[i] + pairs[2 * i] + pairs[2 * i + 1]);
        }
    }
    for (size_t i = 0; i < HALVES; i++) {
        stretch.starts[i / 2][i % 2] = (int16_t)(-sums[i] * WS_VALUE_LIMIT / 2);
    }
    return stretch;
}

/* Where a product stands in the three lists of its weights. */
typedef struct {
    const ws_weight_block *blocks;
    const uint32_t *offsets;
    const ws_stretch *stretch;
} place;

static inline void add_block(const uint8_t *const *rows, size_t offset,
                             const ws_weight_block *block, short_sums tile[ROWS][VECTORS]) {
    ws_vint w[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        w[v] = load_lanes(block->weights[v * WS_LANES]);
        KEEP_IN_REGISTER(w[v]);
    }
#pragma GCC unroll 4
    for (size_t r = 0; r < ROWS; r++) {
        for (size_t v = 0; v < VECTORS; v++) {
            tile[r][v] = add_products(tile[r][v], repeat_four(rows[r] + offset), w[v]);
        }
    }
}

/* Sets the product's sums to `from` plus what one stretch gives. */
[[gnu::always_inline]] static inline void add_stretch_of(size_t length, const ws_product *product,
                                                         place at, const int32_t *from,
                                                         size_t from_stride) {
    ws_term term = product->terms[at.stretch->term];
    const size_t row_count = product->row_count;
    int32_t *to = product->sums;
    for (size_t row = 0; row < row_count; row += ROWS) {
        short_sums tile[ROWS][VECTORS];
        const uint8_t *rows[ROWS];
#pragma GCC unroll 4
        for (size_t r = 0; r < ROWS; r++, term.values += term.stride) {
            rows[r] = term.values;
            KEEP_POINTER(rows[r]);
            for (size_t v = 0; v < VECTORS; v++) {
                tile[r][v] = begin(load_lanes(at.stretch->starts[v * WS_LANES]));
            }
        }

#pragma GCC unroll 12
        for (size_t i = 0; i < length; i++) {
            add_block(rows, at.offsets[i], at.blocks + i, tile);
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < ROWS; r++, from += from_stride, to += WS_TILE_CHANNELS) {
            for (size_t v = 0; v < VECTORS; v++) {
                const ws_vint sum = load_lanes(from + v * WS_LANES) + widen(tile[r][v]);
                memcpy(to + v * WS_LANES, &sum, sizeof sum);
            }
        }
    }
}

/* A constant length lets the compiler unroll the whole stretch. Plain C gains nothing from that. */
[[gnu::noinline]] static void add_stretch(const ws_product *product, place at, const int32_t *from,
                                          size_t from_stride) {
#define CASE(length)                                                                               \
    case length:                                                                                   \
        add_stretch_of(length, product, at, from, from_stride);                                    \
        break
    if (WS_LANES == 1) {
        add_stretch_of(at.stretch->length, product, at, from, from_stride);
        return;
    }
    switch (at.stretch->length) {
        CASE(2);
        CASE(3);
        CASE(4);
        CASE(5);
        CASE(6);
        CASE(7);
        CASE(8);
        CASE(9);
        CASE(10);
        CASE(11);
        CASE(LONGEST_STRETCH);
    default:
        add_stretch_of(1, product, at, from, from_stride);
    }
#undef CASE
}

static inline place sum_tile(const ws_product *product, size_t channel, place at) {
    const int32_t *from = product->weights.biases + channel;
    size_t from_stride = 0;
    do {
        add_stretch(product, at, from, from_stride);
        from = product->sums;
        from_stride = WS_TILE_CHANNELS;
        at.blocks += at.stretch->length;
        at.offsets += at.stretch->length;
    } while (!at.stretch++->ends_tile);
    return at;
}

static inline void store_tile(const ws_product *product, size_t channel) {
    ws_vfloat scales[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        scales[v] = ws_vload(product->weights.scales + channel + v * WS_LANES);
    }
    const int32_t *sums = product->sums;
    for (size_t row = 0; row < product->row_count; row++, sums += WS_TILE_CHANNELS) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0; v < VECTORS; v++) {
            y[v] = __builtin_convertvector(load_lanes(sums + v * WS_LANES), ws_vfloat) * scales[v];
        }
        const size_t at = row * product->stride + channel;
        if (product->floats) {
            for (size_t v = 0; v < VECTORS; v++) {
                ws_vstore(product->floats + at + v * WS_LANES, y[v]);
            }
        } else {
            const size_t residual_at = row * product->residual_stride + channel;
            store_bytes(y, product->residual ? product->residual + residual_at : nullptr,
                        product->bytes + at);
        }
    }
}

static void multiply(const ws_product *shared) {
    /* A copy, which the stores to bytes cannot alias. */
    const ws_product product = *shared;
    place at = {product.weights.blocks, product.weights.offsets, product.weights.stretches};
    /* From the last tile, so that the next row replaces the channels that overhang a row. */
    for (size_t tile = product.weights.channel_count / WS_TILE_CHANNELS; tile--;) {
        at = sum_tile(&product, tile * WS_TILE_CHANNELS, at);
        store_tile(&product, tile * WS_TILE_CHANNELS);
    }
}

WS_DEFINE_KERNELS(product) = {find_stretch, multiply};
