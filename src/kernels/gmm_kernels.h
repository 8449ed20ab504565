/* Mixtures of diagonal Gaussians. Frames are laid out in tiles: the values of WS_GMM_TILE frames
 * for the first dimension, then for the second, and so on. */
#ifndef WS_KERNELS_GMM_KERNELS_H
#define WS_KERNELS_GMM_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>

constexpr int WS_GMM_TILE = 64;

/* ln(weight density) of component k is offsets[k] - sum over d of (scales x[d] - shifts)^2, where
 * scales and shifts have a row for each component. */
typedef struct {
    size_t component_count;
    size_t dimension;
    const float *offsets;
    const float *scales;
    const float *shifts;
} ws_gmm_terms;

typedef struct {
    /* Fills the log-likelihood of each frame of a tile, and each component's share of each frame:
     * a row of WS_GMM_TILE for each component. */
    void (*evaluate)(const ws_gmm_terms *terms, const float *tile, float *log_likelihoods,
                     float *shares);
    /* Sums one component's shares into sums[0], and for each dimension d, share (x - centre) into
     * sums[1 + 2 d] and share (x - centre)^2 into sums[2 + 2 d]. Its rows of shares for the tiles
     * are `share_stride` apart. */
    void (*accumulate)(const float *tiles, size_t tile_count, const float *shares,
                       size_t share_stride, const float *centre, size_t dimension, double *sums);
} ws_gmm_kernels;

WS_DECLARE_KERNELS(gmm)

#endif
