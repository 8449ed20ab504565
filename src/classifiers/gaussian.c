#include "classifiers/gaussian.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

constexpr int DIMENSION = WS_GAUSSIAN_DIMENSION;
static_assert(DIMENSION == WS_PAPER_MFCC_COUNT, "the kernels take the paper's MFCCs");
/* A coefficient that the others leave less of its variance than this, or that varies by less than
 * a thousandth of a decibel, holds nothing but rounding errors. */
constexpr double LEAST_OWN_SHARE = 1e-5;
constexpr double LEAST_VARIANCE = 1e-6;

void ws_gaussian_measure(const ws_frames *frames, ws_gaussian *gaussian) {
    /* Moments about any one frame lose little to rounding. */
    float centre[DIMENSION];
    for (int d = 0; d < DIMENSION; d++) {
        centre[d] = frames->values.items[d * WS_GMM_TILE];
    }
    double sums[DIMENSION] = {};
    double products[WS_TRIANGLE_SIZE] = {};
    ws_gaussian_kernels_for(ws_isa_best())
        ->add_moments(frames->values.items, frames->count, centre, sums, products);
    const double count = (double)frames->count;
    const double *product = products;
    *gaussian = (ws_gaussian){.frame_count = frames->count};
    for (int row = 0; row < DIMENSION; row++) {
        gaussian->mean[row] = centre[row] + sums[row] / count;
        for (int column = 0; column <= row; column++) {
            gaussian->covariance[row][column] = gaussian->covariance[column][row] =
                (*product++ - sums[row] * sums[column] / count) / count;
        }
    }
}

int ws_gaussians_of_set(const ws_training_set *set, ws_grouping grouping, ws_gaussians *gaussians,
                        ws_error *error) {
    WS_SCOPED(ws_frame_groups_free) ws_frame_groups groups = {};
    WS_TRY(ws_group_frames(set, grouping, &groups, error));
    WS_TRY(ws_array_append(gaussians, nullptr, groups.count, error));
    for (size_t i = 0; i < groups.count; i++) {
        ws_gaussian_measure(&groups.items[i].frames, &gaussians->items[i]);
    }
    return 0;
}

/* LAPACK sees our lower triangles as its upper ones. */
static bool factorise(ws_gaussian *gaussian) {
    double *factor = gaussian->whitener[0];
    memcpy(gaussian->whitener, gaussian->covariance, sizeof gaussian->whitener);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', DIMENSION, factor, DIMENSION)) {
        return false;
    }
    gaussian->log_determinant = 0;
    for (int d = 0; d < DIMENSION; d++) {
        const double variance = gaussian->whitener[d][d] * gaussian->whitener[d][d];
        if (!(variance > LEAST_OWN_SHARE * gaussian->covariance[d][d] + LEAST_VARIANCE)) {
            return false;
        }
        gaussian->log_determinant += log(variance);
        memset(&gaussian->whitener[d][d + 1], 0, (size_t)(DIMENSION - d - 1) * sizeof(double));
    }
    return !LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', DIMENSION, factor, DIMENSION);
}

int ws_gaussian_invert(ws_gaussian *gaussian, const char *owner, ws_error *error) {
    if (gaussian->frame_count <= DIMENSION) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "%s has %zu voiced frames, too few for the covariance of %d MFCCs", owner,
                       gaussian->frame_count, DIMENSION);
    }
    if (!factorise(gaussian)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "the sound of %s varies too little: the covariance of its MFCCs is singular",
                       owner);
    }
    for (int row = 0; row < DIMENSION; row++) {
        for (int column = 0; column < DIMENSION; column++) {
            double sum = 0;
            for (int k = WS_MAX(row, column); k < DIMENSION; k++) {
                sum += gaussian->whitener[k][row] * gaussian->whitener[k][column];
            }
            gaussian->precision[row][column] = sum;
        }
    }
    return 0;
}

/* With C a covariance, P its inverse and m the difference of the means, it is
 * (tr(Pp Cq) + tr(Pq Cp) + m' (Pp + Pq) m) / 2 - dimension. */
double ws_gaussian_divergence(const ws_gaussian *p, const ws_gaussian *q) {
    double sum = 0;
    for (int row = 0; row < DIMENSION; row++) {
        for (int column = 0; column < DIMENSION; column++) {
            const double apart =
                (p->mean[row] - q->mean[row]) * (p->mean[column] - q->mean[column]);
            sum += p->precision[row][column] * (q->covariance[row][column] + apart) +
                   q->precision[row][column] * (p->covariance[row][column] + apart);
        }
    }
    return sum / 2 - DIMENSION;
}
