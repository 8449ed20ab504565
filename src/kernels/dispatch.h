/* Chooses among the builds of a family of kernels at run time.
 *
 * A family `x` is x_kernels.h, which defines the struct ws_x_kernels of function pointers and ends
 * with WS_DECLARE_KERNELS(x), and x_kernels.c, which ends with `WS_DEFINE_KERNELS(x) = {...};`.
 * The source is compiled once for each instruction set, with WS_KERNEL_ and its name in
 * capitals defined. Callers keep the result of `ws_x_kernels_for(ws_isa_best())`. */
#ifndef WS_KERNELS_DISPATCH_H
#define WS_KERNELS_DISPATCH_H

typedef enum {
    WS_ISA_PLAIN,
    WS_ISA_NEON,
    WS_ISA_DOTPROD, /* NEON with its 8-bit dot product */
    WS_ISA_SSE4,    /* 4.1 */
    WS_ISA_AVX2,    /* with FMA */
    WS_ISA_AVX2_VNNI,
    WS_ISA_AVX512, /* F, BW, DQ and VL */
    WS_ISA_AVX512_VNNI,
    WS_ISA_COUNT,
} ws_isa;

/* In lower case, as $WHOSINGS_ISA takes it. */
const char *ws_isa_name(ws_isa isa);
bool ws_isa_is_supported(ws_isa isa);
/* The best that this machine has, and no higher than the one that $WHOSINGS_ISA names. */
ws_isa ws_isa_best(void);

#if defined(__x86_64__)
#define WS_BUILDS(table)                                                                           \
    [WS_ISA_SSE4] = &table##_sse4, &table##_avx2, &table##_avx2vnni, &table##_avx512,              \
    &table##_avx512vnni
#elif defined(__aarch64__)
#define WS_BUILDS(table) [WS_ISA_NEON] = &table##_neon, &table##_dotprod
#else
#define WS_BUILDS(table)
#endif

/* ws_x_kernels_for takes only a supported set. */
#define WS_DECLARE_KERNELS(family)                                                                 \
    extern const ws_##family##_kernels ws_##family##_kernels_plain, ws_##family##_kernels_neon,    \
        ws_##family##_kernels_dotprod, ws_##family##_kernels_sse4, ws_##family##_kernels_avx2,     \
        ws_##family##_kernels_avx2vnni, ws_##family##_kernels_avx512,                              \
        ws_##family##_kernels_avx512vnni;                                                          \
    static inline const ws_##family##_kernels *ws_##family##_kernels_for(ws_isa isa) {             \
        static const ws_##family##_kernels *const builds[WS_ISA_COUNT] = {                         \
            &ws_##family##_kernels_plain, WS_BUILDS(ws_##family##_kernels)};                       \
        return builds[isa];                                                                        \
    }

#define WS_JOIN_EXPANDED(a, b) a##b
#define WS_JOIN(a, b) WS_JOIN_EXPANDED(a, b)
#define WS_DEFINE_KERNELS(family)                                                                  \
    const ws_##family##_kernels WS_JOIN(ws_##family##_kernels_, WS_KERNEL_ISA)

#endif
