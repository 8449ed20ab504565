#include "kernels/product_kernels.h"

#include "kernels/bytes.h"

#include <stdlib.h>

#if defined(WS_KERNEL_NEON)
#include <arm_neon.h>
#endif

enum {
    QUAD = 4,
    LONGEST_STRETCH = WS_LANES > 1 ? 6 : 1 /* slices; plain C sums in 32 bits, so gains nothing */
};

/* Each lane of `x` and `w` is four bytes. A `short_sums` gathers their products in two halves of 16
 * bits, and `widen` adds the halves. */
#if defined(WS_KERNEL_AVX2) || defined(WS_KERNEL_AVX512)
typedef int16_t short_sums __attribute__((vector_size(4 * WS_LANES)));
#if defined(WS_KERNEL_AVX512)
#define INTRINSIC(name, a, b) _mm512_##name((__m512i)(a), (__m512i)(b))
#else
#define INTRINSIC(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#endif
/* Or GCC reorders the products until it runs out of registers, and loads weights for each row. */
#define KEEP_IN_REGISTER(vector) __asm__("" : "+v"(vector))

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    sums += (short_sums)INTRINSIC(maddubs_epi16, x, w);
    KEEP_IN_REGISTER(sums);
    return sums;
}

static inline ws_vint widen(short_sums sums) {
    return (ws_vint)INTRINSIC(madd_epi16, sums, (short_sums){0} + 1);
}
#elif defined(WS_KERNEL_NEON)
typedef struct {
    int16x8_t low, high;
} short_sums;

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    return (short_sums){vmlal_s8(sums.low, vget_low_s8((int8x16_t)x), vget_low_s8((int8x16_t)w)),
                        vmlal_high_s8(sums.high, (int8x16_t)x, (int8x16_t)w)};
}

static inline ws_vint widen(short_sums sums) {
    return (ws_vint)vpaddlq_s16(vpaddq_s16(sums.low, sums.high));
}
#else
typedef int32_t short_sums;

static inline short_sums add_products(short_sums sums, ws_vint x, ws_vint w) {
    int8_t bytes[2][QUAD];
    memcpy(bytes[0], &x, QUAD);
    memcpy(bytes[1], &w, QUAD);
    for (size_t i = 0; i < QUAD; i++) {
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

static size_t longest_stretch(const int8_t *weights, size_t slice_count) {
    enum {
        HALVES = 2 * WS_TILE_CHANNELS,
        LIMIT = INT16_MAX / WS_VALUE_LIMIT
    };
    int16_t sums[HALVES] = {0};
    int16_t sizes[HALVES] = {0};
    size_t length = 0;
    for (; length < slice_count && length < LONGEST_STRETCH; length++, weights += WS_SLICE_SIZE) {
        int16_t worst = 0;
        for (size_t i = 0; i < HALVES; i++) {
            const int8_t *a = weights + 2 * i;
            const int8_t *b = a + WS_SLICE_SIZE / 2;
            sums[i] = (int16_t)(sums[i] + a[0] + a[1] + b[0] + b[1]);
            sizes[i] = (int16_t)(sizes[i] + abs(a[0]) + abs(a[1]) + abs(b[0]) + abs(b[1]));
            /* Twice the sum of the positive weights or of the negative, whichever is larger. */
            const int16_t twice = (int16_t)(sizes[i] + abs(sums[i]));
            worst = (int16_t)(twice > worst ? twice : worst);
        }
        if (worst > 2 * LIMIT) {
            break;
        }
    }
    return length;
}

/* One stretch of one tile's weights, the values that it meets, and the sums that it adds to. */
typedef struct {
    const int8_t *weights;
    const uint8_t *values;
    size_t stride;
    size_t row_count;
    const int32_t *from;
    size_t from_stride;
    int32_t *to;
} stretch;

static inline void add_quad(const uint8_t *x, size_t stride, const int8_t *weights,
                            short_sums tile[WS_TILE_ROWS][VECTORS]) {
    ws_vint w[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        w[v] = load_lanes(weights + v * sizeof *w);
        KEEP_IN_REGISTER(w[v]);
    }
#pragma GCC unroll 4
    for (size_t r = 0; r < WS_TILE_ROWS; r++) {
        for (size_t v = 0; v < VECTORS; v++) {
            tile[r][v] = add_products(tile[r][v], repeat_four(x + r * stride), w[v]);
        }
    }
}

static inline __attribute__((always_inline)) void add_stretch(stretch part, size_t length) {
    for (size_t row = 0; row < part.row_count; row += WS_TILE_ROWS) {
        short_sums tile[WS_TILE_ROWS][VECTORS] = {0};
#pragma GCC unroll 16
        for (size_t d = 0; d < length * WS_TILE_DEPTH; d += QUAD) {
            add_quad(part.values + d, part.stride, part.weights + d * WS_TILE_CHANNELS, tile);
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < WS_TILE_ROWS; r++) {
            for (size_t v = 0; v < VECTORS; v++) {
                const ws_vint sum = load_lanes(part.from + v * WS_LANES) + widen(tile[r][v]);
                memcpy(part.to + v * WS_LANES, &sum, sizeof sum);
            }
            part.from += part.from_stride;
            part.to += WS_TILE_CHANNELS;
        }
        part.values += WS_TILE_ROWS * part.stride;
    }
}

/* A constant length lets the compiler unroll the whole stretch. */
static inline __attribute__((always_inline)) void add_any_stretch(const stretch *part,
                                                                  size_t length) {
    switch (LONGEST_STRETCH > 1 ? length : 1) {
    case 1:
        add_stretch(*part, 1);
        break;
    case 2:
        add_stretch(*part, 2);
        break;
    case 3:
        add_stretch(*part, 3);
        break;
    case 4:
        add_stretch(*part, 4);
        break;
    case 5:
        add_stretch(*part, 5);
        break;
    default:
        add_stretch(*part, LONGEST_STRETCH);
    }
}

/* `slice` counts from the start of the weights. */
static inline void sum_tile(const ws_product *product, size_t channel, size_t slice) {
    stretch part = {
        .row_count = product->row_count, .from = product->biases + channel, .to = product->sums};
    for (size_t t = 0; t < product->term_count; t++) {
        const ws_term *term = &product->terms[t];
        part.stride = term->stride;
        for (size_t d = 0; d < term->depth;) {
            const size_t length = product->stretches[slice];
            part.weights = product->weights + slice * WS_SLICE_SIZE;
            part.values = term->values + d;
            add_any_stretch(&part, length);
            part.from = part.to;
            part.from_stride = WS_TILE_CHANNELS;
            d += length * WS_TILE_DEPTH;
            slice += length;
        }
    }
}

static inline void store_tile(const ws_product *product, size_t channel) {
    ws_vfloat scales[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        scales[v] = ws_vload(product->scales + channel + v * WS_LANES);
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
            store_bytes(y, product->residual ? product->residual + residual_at : NULL,
                        product->bytes + at);
        }
    }
}

static void multiply(const ws_product *shared) {
    /* A copy, which the stores to bytes cannot alias. */
    const ws_product product = *shared;
    size_t depth = 0;
    for (size_t t = 0; t < product.term_count; t++) {
        depth += product.terms[t].depth;
    }
    /* From the last tile, so that the next row replaces the channels that overhang a row. */
    for (size_t tile = product.channel_count / WS_TILE_CHANNELS; tile--;) {
        sum_tile(&product, tile * WS_TILE_CHANNELS, tile * depth / WS_TILE_DEPTH);
        store_tile(&product, tile * WS_TILE_CHANNELS);
    }
}

WS_DEFINE_KERNELS(product) = {longest_stretch, multiply};
