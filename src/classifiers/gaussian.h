/* One Gaussian with a full covariance, over the paper's 12 MFCCs. */
#ifndef WS_CLASSIFIERS_GAUSSIAN_H
#define WS_CLASSIFIERS_GAUSSIAN_H

#include "classifiers/frame_groups.h"
#include "kernels/gaussian_kernels.h"

typedef double ws_square_matrix[WS_GAUSSIAN_DIMENSION][WS_GAUSSIAN_DIMENSION];

typedef struct {
    size_t frame_count;
    double mean[WS_GAUSSIAN_DIMENSION];
    ws_square_matrix covariance;
    /* Set by ws_gaussian_invert. The whitener is the inverse of the covariance's lower Cholesky
     * factor, and the precision is the covariance's own inverse. */
    ws_square_matrix whitener;
    ws_square_matrix precision;
    double log_determinant;
} ws_gaussian;

typedef WS_ARRAY(ws_gaussian) ws_gaussians;

/* The maximum-likelihood mean and covariance of at least one frame. */
void ws_gaussian_measure(const ws_frames *frames, ws_gaussian *gaussian);

/* One for each singer or song of the set. Free the array also after a failure. */
[[nodiscard]] int ws_gaussians_of_set(const ws_training_set *set, ws_grouping grouping,
                                      ws_gaussians *gaussians, ws_error *error);

/* If there are too few frames or the covariance is singular, fails with WHOSINGS_ERROR_MODEL and a
 * sentence about `owner`. */
[[nodiscard]] int ws_gaussian_invert(ws_gaussian *gaussian, const char *owner, ws_error *error);

/* The symmetric Kullback-Leibler divergence D(p || q) + D(q || p) of two inverted Gaussians. */
double ws_gaussian_divergence(const ws_gaussian *p, const ws_gaussian *q);

#endif
