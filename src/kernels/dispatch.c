#include "kernels/dispatch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

const char *ws_isa_name(ws_isa isa) {
    static const char *const names[WS_ISA_COUNT] = {"plain", "neon", "dotprod",
                                                    "sse4",  "avx2", "avx512"};
    return names[isa];
}

bool ws_isa_is_supported(ws_isa isa) {
#if defined(__x86_64__)
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == WS_ISA_SSE4) {
        return __builtin_cpu_supports("sse4.1");
    }
    if (isa == WS_ISA_AVX2) {
        return has_avx2;
    }
    if (isa == WS_ISA_AVX512) {
        return has_avx2 && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
    }
#elif defined(__aarch64__)
    if (isa == WS_ISA_NEON) {
        return true;
    }
    if (isa == WS_ISA_DOTPROD) {
        return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
    }
#endif
    return isa == WS_ISA_PLAIN;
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
