/* Gaussians with full covariances, over the tiles of frames that gmm_kernels.h describes. A
 * triangle is the lower half of a matrix, row after row. */
#ifndef WS_KERNELS_GAUSSIAN_KERNELS_H
#define WS_KERNELS_GAUSSIAN_KERNELS_H

#include "kernels/gmm_kernels.h"

constexpr int WS_GAUSSIAN_DIMENSION = 12;
constexpr int WS_TRIANGLE_SIZE = WS_GAUSSIAN_DIMENSION * (WS_GAUSSIAN_DIMENSION + 1) / 2;

/* Of a frame x. The linear function is constant + slopes . x, and the quadratic one is
 * constant - |triangle x + slopes|^2. */
typedef struct {
    float constant;
    float slopes[WS_GAUSSIAN_DIMENSION];
    float triangle[WS_TRIANGLE_SIZE];
} ws_discriminant;

/* Sets each frame's winner to the index of the greatest function; of equals, the first. */
typedef void ws_classify_kernel(const ws_discriminant *functions, size_t count, const float *tile,
                                int *winners);

typedef struct {
    /* Over the first `count` frames of whole tiles, adds x - centre to `sums` and its products with
     * itself to the triangle `products`. */
    void (*add_moments)(const float *tiles, size_t count, const float *centre, double *sums,
                        double *products);
    ws_classify_kernel *classify_linear;
    ws_classify_kernel *classify_quadratic;
} ws_gaussian_kernels;

WS_DECLARE_KERNELS(gaussian)

#endif
