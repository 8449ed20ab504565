/* A mixture of Gaussians with diagonal covariances. */
#ifndef WS_CLASSIFIERS_GMM_H
#define WS_CLASSIFIERS_GMM_H

#include "classifiers/method.h"
#include "kernels/gmm_kernels.h"

constexpr int WS_GMM_MAX_COMPONENTS = 64;
constexpr int WS_GMM_MAX_DIMENSION = 48;
constexpr int WS_PAPER_COMPONENT_COUNT = 10;

/* Frames in the kernels' tiles. Set `dimension` and leave the rest zero; free(values.items). */
typedef struct {
    size_t dimension;
    size_t count;
    ws_floats values;
} ws_frames;

/* Appends the first `dimension` values of each of `row_count` rows, `width` apart. */
[[nodiscard]] int ws_frames_add(ws_frames *frames, const float *rows, size_t row_count,
                                size_t width, ws_error *error);

typedef struct {
    size_t component_count;
    size_t dimension;
    float *weights;
    float *means; /* a row for each component */
    float *variances;
    ws_gmm_terms terms; /* derived from those */
} ws_gmm;

/* Takes a zeroed one too. */
void ws_gmm_free(ws_gmm *gmm);

/* Allocates and fits one. The same frames give the same mixture. If there are too few frames, it
 * fails with WHOSINGS_ERROR_MODEL and a sentence about `owner`. */
[[nodiscard]] int ws_gmm_fit(const ws_frames *frames, size_t component_count, const char *owner,
                             ws_gmm *gmm, ws_error *error);

/* The sum over the frames of ln p(frame). */
double ws_gmm_log_likelihood(const ws_gmm *gmm, const ws_frames *frames);

#endif
