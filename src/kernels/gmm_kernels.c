#include "kernels/gmm_kernels.h"

#include "kernels/vector.h"

/* Vectors that are worked on together, to hide the latency of each multiply-add. */
enum {
    GROUP = 4,
    STEP = GROUP * WS_LANES
};
/* A smaller share changes nothing, and its products could be denormal, which is slow. */
static const float MIN_LOG_SHARE = -40;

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

static void evaluate(const ws_gmm_terms *terms, const float *tile, float *log_likelihoods,
                     float *shares) {
    const size_t end = terms->component_count * WS_GMM_TILE;
    for (size_t k = 0; k < terms->component_count; k++) {
        for (size_t first = 0; first < WS_GMM_TILE; first += STEP) {
            log_densities(terms, k, tile + first, shares + k * WS_GMM_TILE + first);
        }
    }
    for (size_t first = 0; first < WS_GMM_TILE; first += WS_LANES) {
        ws_vfloat best = ws_vload(shares + first);
        for (size_t i = first; i < end; i += WS_GMM_TILE) {
            best = ws_vmax(best, ws_vload(shares + i));
        }
        ws_vfloat sum = {0};
        for (size_t i = first; i < end; i += WS_GMM_TILE) {
            const ws_vfloat share =
                ws_vexp(ws_vmax(ws_vload(shares + i) - best, ws_vsplat(MIN_LOG_SHARE)));
            ws_vstore(shares + i, share);
            sum += share;
        }
        const ws_vfloat scale = 1.0F / sum;
        for (size_t i = first; i < end; i += WS_GMM_TILE) {
            ws_vstore(shares + i, ws_vload(shares + i) * scale);
        }
        ws_vstore(log_likelihoods + first, best + ws_vlog(sum));
    }
}

static void accumulate(const float *tile, const float *shares, const float *centre,
                       size_t dimension, double *sums) {
    ws_vfloat total = {0};
    for (size_t i = 0; i < WS_GMM_TILE; i += WS_LANES) {
        total += ws_vload(shares + i);
    }
    sums[0] += ws_vsum(total);
    for (size_t d = 0; d < dimension; d++) {
        ws_vfloat first = {0};
        ws_vfloat second = {0};
        for (size_t i = 0; i < WS_GMM_TILE; i += WS_LANES) {
            const ws_vfloat deviation = ws_vload(tile + d * WS_GMM_TILE + i) - centre[d];
            const ws_vfloat weighted = deviation * ws_vload(shares + i);
            first += weighted;
            second += weighted * deviation;
        }
        sums[1 + 2 * d] += ws_vsum(first);
        sums[2 + 2 * d] += ws_vsum(second);
    }
}

WS_DEFINE_KERNELS(gmm) = {.evaluate = evaluate, .accumulate = accumulate};
