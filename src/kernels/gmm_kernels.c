#include "kernels/gmm_kernels.h"

#include "kernels/vector.h"

/* Vectors that are worked on together, to hide the latency of each multiply-add. */
constexpr int GROUP = 4;
constexpr int STEP = GROUP * WS_LANES;
/* A smaller share changes nothing, and its products could be denormal, which is slow. */
constexpr float MIN_LOG_SHARE = -40;

typedef uint32_t vector_bits __attribute__((vector_size(sizeof(ws_vfloat))));

static void log_densities(const ws_gmm_terms *terms, size_t component, const float *frames,
                          float *densities) {
    const float *scales = terms->scales + component * terms->dimension;
    const float *shifts = terms->shifts + component * terms->dimension;
    ws_vfloat sums[GROUP];
    for (int v = 0; v < GROUP; v++) {
        sums[v] = ws_vsplat(terms->offsets[component]);
    }
    for (size_t d = 0; d < terms->dimension; d++) {
        for (int v = 0; v < GROUP; v++) {
            const ws_vfloat z =
                ws_vload(frames + d * WS_GMM_TILE + v * WS_LANES) * scales[d] - shifts[d];
            sums[v] -= z * z;
        }
    }
    for (int v = 0; v < GROUP; v++) {
        ws_vstore(densities + v * WS_LANES, sums[v]);
    }
}

/* e^x for x from MIN_LOG_SHARE to 0, within 4e-6 of itself, in half the steps of ws_vexp. It is
 * 2^n 2^r with n whole: adding `rounder` leaves n in the low bits, and a polynomial gives 2^r. */
static inline ws_vfloat share_of(ws_vfloat x) {
    const float rounder = 12582912; /* 1.5 x 2^23 */
    const ws_vfloat exponent = ws_vmax(x, ws_vsplat(MIN_LOG_SHARE)) * 1.44269504F;
    const ws_vfloat rounded = exponent + rounder;
    const ws_vfloat r = exponent - (rounded - rounder);
    const ws_vfloat square = r * r;
    const ws_vfloat power = (1.0F + 0.69312419F * r) +
                            square * ((0.24024099F + 0.05590642F * r) + 0.00958285F * square);
    return (ws_vfloat)((vector_bits)power + ((vector_bits)rounded << 23));
}

/* Turns STEP frames' log densities into shares of the greatest, and sums those. */
static inline void exponentiate(float *shares, size_t end, ws_vfloat *bests, ws_vfloat *sums) {
    for (int v = 0; v < GROUP; v++) {
        bests[v] = ws_vload(shares + v * WS_LANES);
        sums[v] = ws_vsplat(0);
    }
    for (size_t i = WS_GMM_TILE; i < end; i += WS_GMM_TILE) {
        for (int v = 0; v < GROUP; v++) {
            bests[v] = ws_vmax(bests[v], ws_vload(shares + i + v * WS_LANES));
        }
    }
    for (size_t i = 0; i < end; i += WS_GMM_TILE) {
        for (int v = 0; v < GROUP; v++) {
            const ws_vfloat share = share_of(ws_vload(shares + i + v * WS_LANES) - bests[v]);
            ws_vstore(shares + i + v * WS_LANES, share);
            sums[v] += share;
        }
    }
}

static void evaluate(const ws_gmm_terms *terms, const float *tile, float *log_likelihoods,
                     float *shares) {
    const size_t end = terms->component_count * WS_GMM_TILE;
    for (size_t first = 0; first < WS_GMM_TILE; first += STEP) {
        for (size_t k = 0; k < terms->component_count; k++) {
            log_densities(terms, k, tile + first, shares + k * WS_GMM_TILE + first);
        }
        ws_vfloat bests[GROUP];
        ws_vfloat sums[GROUP];
        exponentiate(shares + first, end, bests, sums);
        for (int v = 0; v < GROUP; v++) {
            const ws_vfloat scale = 1.0F / sums[v];
            for (size_t i = first + v * WS_LANES; i < end; i += WS_GMM_TILE) {
                ws_vstore(shares + i, ws_vload(shares + i) * scale);
            }
            ws_vstore(log_likelihoods + first + v * WS_LANES, bests[v] + ws_vlog(sums[v]));
        }
    }
}

static void accumulate(const float *tiles, size_t tile_count, const float *shares,
                       size_t share_stride, const float *centre, size_t dimension, double *sums) {
    ws_vfloat total = {};
    for (size_t t = 0; t < tile_count; t++) {
        for (size_t i = 0; i < WS_GMM_TILE; i += WS_LANES) {
            total += ws_vload(shares + t * share_stride + i);
        }
    }
    sums[0] += ws_vsum(total);
    for (size_t d = 0; d < dimension; d++) {
        ws_vfloat firsts[GROUP] = {};
        ws_vfloat seconds[GROUP] = {};
        for (size_t t = 0; t < tile_count; t++) {
            const float *values = tiles + (t * dimension + d) * WS_GMM_TILE;
            for (size_t i = 0; i < WS_GMM_TILE / WS_LANES; i++) {
                const ws_vfloat deviation = ws_vload(values + i * WS_LANES) - centre[d];
                const ws_vfloat weighted =
                    deviation * ws_vload(shares + t * share_stride + i * WS_LANES);
                firsts[i % GROUP] += weighted;
                seconds[i % GROUP] += weighted * deviation;
            }
        }
        sums[1 + 2 * d] += ws_vsum((firsts[0] + firsts[1]) + (firsts[2] + firsts[3]));
        sums[2 + 2 * d] += ws_vsum((seconds[0] + seconds[1]) + (seconds[2] + seconds[3]));
    }
}

WS_DEFINE_KERNELS(gmm) = {.evaluate = evaluate, .accumulate = accumulate};
