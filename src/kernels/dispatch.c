#include "kernels/dispatch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

const char *ws_isa_name(ws_isa isa) {
    static const char *const names[WS_ISA_COUNT] = {"plain", "neon",     "dotprod", "sse4",
                                                    "avx2",  "avx2vnni", "avx512",  "avx512vnni"};
    return names[isa];
}

bool ws_isa_is_supported(ws_isa isa) {
#if defined(__x86_64__)
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 =
        has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    const bool has[WS_ISA_COUNT] = {
        [WS_ISA_PLAIN] = true,
        [WS_ISA_SSE4] = __builtin_cpu_supports("sse4.1"),
        [WS_ISA_AVX2] = has_avx2,
        [WS_ISA_AVX2_VNNI] = has_avx2 && __builtin_cpu_supports("avxvnni"),
        [WS_ISA_AVX512] = has_avx512,
        [WS_ISA_AVX512_VNNI] = has_avx512 && __builtin_cpu_supports("avx512vnni"),
    };
#elif defined(__aarch64__)
    const bool has[WS_ISA_COUNT] = {
        [WS_ISA_PLAIN] = true,
        [WS_ISA_NEON] = true,
        [WS_ISA_DOTPROD] = getauxval(AT_HWCAP) & HWCAP_ASIMDDP,
    };
#else
    const bool has[WS_ISA_COUNT] = {[WS_ISA_PLAIN] = true};
#endif
    return has[isa];
}

ws_isa ws_isa_best(void) {
    const char *cap = getenv("WHOSINGS_ISA");
    ws_isa best = WS_ISA_PLAIN;
    for (ws_isa isa = WS_ISA_PLAIN; isa < WS_ISA_COUNT; isa++) {
        if (ws_isa_is_supported(isa)) {
            best = isa;
        }
        if (cap && strcmp(cap, ws_isa_name(isa)) == 0) {
            break;
        }
    }
    return best;
}
