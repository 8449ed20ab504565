/* A singer's function is ln(prior N(x; mean, covariance)), less what all singers share. With one
 * pooled covariance that is the linear function of equation 1. The prior, which the paper does not
 * give, is the singer's share of the enrolled frames, as in scikit-learn. The paper's quadratic
 * function is printed with no linear term; we keep it, or every singer's mean would be zero. */
#include "classifiers/discriminants.h"

#include "classifiers/gaussian.h"

#include <math.h>

constexpr int DIMENSION = WS_GAUSSIAN_DIMENSION;
/* See ws_weigh_scores. */
constexpr double LINEAR_SCALE = 8;
constexpr double QUADRATIC_SCALE = 12;

typedef struct {
    ws_classify_kernel *classify;
    double scale;
    size_t singer_count;
    ws_discriminant functions[];
} discriminant_model;

[[nodiscard]] static int make_linear(ws_gaussians *singers, const ws_training_set *set,
                                     discriminant_model *model, ws_error *error) {
    ws_gaussian pooled = {};
    for (size_t i = 0; i < set->singer_count; i++) {
        pooled.frame_count += singers->items[i].frame_count;
    }
    for (size_t i = 0; i < set->singer_count; i++) {
        const ws_gaussian *singer = &singers->items[i];
        const double share = (double)singer->frame_count / (double)pooled.frame_count;
        for (int row = 0; row < DIMENSION; row++) {
            for (int column = 0; column < DIMENSION; column++) {
                pooled.covariance[row][column] += share * singer->covariance[row][column];
            }
        }
    }
    WS_TRY(ws_gaussian_invert(&pooled, "the enrolment", error));
    for (size_t i = 0; i < set->singer_count; i++) {
        const ws_gaussian *singer = &singers->items[i];
        double constant = log((double)singer->frame_count);
        for (int row = 0; row < DIMENSION; row++) {
            double slope = 0;
            for (int column = 0; column < DIMENSION; column++) {
                slope += pooled.precision[row][column] * singer->mean[column];
            }
            model->functions[i].slopes[row] = (float)slope;
            constant -= slope * singer->mean[row] / 2;
        }
        model->functions[i].constant = (float)constant;
    }
    return 0;
}

[[nodiscard]] static int make_quadratic(ws_gaussians *singers, const ws_training_set *set,
                                        discriminant_model *model, ws_error *error) {
    for (size_t i = 0; i < set->singer_count; i++) {
        ws_gaussian *singer = &singers->items[i];
        WS_TRY(ws_gaussian_invert(singer, set->singer_names[i], error));
        ws_discriminant *function = &model->functions[i];
        function->constant =
            (float)(log((double)singer->frame_count) - singer->log_determinant / 2);
        float *entry = function->triangle;
        for (int row = 0; row < DIMENSION; row++) {
            double shift = 0;
            for (int column = 0; column <= row; column++) {
                *entry++ = (float)(M_SQRT1_2 * singer->whitener[row][column]);
                shift -= M_SQRT1_2 * singer->whitener[row][column] * singer->mean[column];
            }
            function->slopes[row] = (float)shift;
        }
    }
    return 0;
}

[[nodiscard]] static int fit(const ws_training_set *set, bool is_linear, void **result,
                             ws_error *error) {
    discriminant_model *model = *result =
        calloc(1, sizeof *model + set->singer_count * sizeof(ws_discriminant));
    if (!model) {
        return ws_fail_memory(error);
    }
    const ws_gaussian_kernels *kernels = ws_gaussian_kernels_for(ws_isa_best());
    model->classify = is_linear ? kernels->classify_linear : kernels->classify_quadratic;
    model->scale = is_linear ? LINEAR_SCALE : QUADRATIC_SCALE;
    model->singer_count = set->singer_count;
    ws_gaussians singers = {};
    int status = ws_gaussians_of_set(set, WS_BY_SINGER, &singers, error);
    if (!status) {
        status = (is_linear ? make_linear : make_quadratic)(&singers, set, model, error);
    }
    free(singers.items);
    return status;
}

[[nodiscard]] static int fit_linear(const ws_training_set *set, void **model, ws_error *error) {
    return fit(set, true, model, error);
}

[[nodiscard]] static int fit_quadratic(const ws_training_set *set, void **model, ws_error *error) {
    return fit(set, false, model, error);
}

static void count_votes(const discriminant_model *model, const ws_frames *frames,
                        ws_score *scores) {
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score = 0;
    }
    for (size_t first = 0; first < frames->count; first += WS_GMM_TILE) {
        int winners[WS_GMM_TILE];
        model->classify(model->functions, model->singer_count,
                        frames->values.items + first * DIMENSION, winners);
        for (size_t i = 0; i < WS_MIN(WS_GMM_TILE, frames->count - first); i++) {
            scores[winners[i]].score++;
        }
    }
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score /= (double)frames->count;
    }
    ws_weigh_scores(scores, model->singer_count, model->scale, frames->count);
}

[[nodiscard]] static int score(const void *model, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error) {
    ws_frames frames;
    const int status = ws_pool_frames(recordings, count, &frames, error);
    if (!status) {
        count_votes(model, &frames, scores);
    }
    free(frames.values.items);
    return status;
}

const ws_method ws_method_ldf = {WS_PAPER_METHOD("ldf"), .fit = fit_linear, .score = score,
                                 .free = free};
const ws_method ws_method_qdf = {WS_PAPER_METHOD("qdf"), .fit = fit_quadratic, .score = score,
                                 .free = free};
