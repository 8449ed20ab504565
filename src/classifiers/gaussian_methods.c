/* G-KL-A's distance is the symmetric Kullback-Leibler divergence, in closed form. G-Mah's is that
 * of Mandel and Ellis (2005): the means and the covariance's triangle make one vector, and each
 * squared difference is divided by that element's variance over the enrolled songs. */
#include "classifiers/gaussian_methods.h"

#include "classifiers/gaussian.h"

#include <math.h>

constexpr int ELEMENT_COUNT = WS_GAUSSIAN_DIMENSION + WS_TRIANGLE_SIZE;
/* See ws_weigh_scores. */
constexpr double DIVERGENCE_SCALE = 0.4;
constexpr double MAHALANOBIS_SCALE = 0.65;

typedef struct {
    ws_gaussians singers;
    bool is_mahalanobis;
    double variances[ELEMENT_COUNT];
} gaussian_model;

static void list_elements(const ws_gaussian *gaussian, double *elements) {
    for (int row = 0; row < WS_GAUSSIAN_DIMENSION; row++) {
        *elements++ = gaussian->mean[row];
        for (int column = 0; column <= row; column++) {
            *elements++ = gaussian->covariance[row][column];
        }
    }
}

[[nodiscard]] static int measure_variances(const ws_gaussians *songs, double *variances,
                                           ws_error *error) {
    double means[ELEMENT_COUNT] = {};
    for (size_t song = 0; song < songs->count; song++) {
        double elements[ELEMENT_COUNT];
        list_elements(&songs->items[song], elements);
        for (int i = 0; i < ELEMENT_COUNT; i++) {
            const double deviation = elements[i] - means[i];
            means[i] += deviation / (double)(song + 1);
            variances[i] += deviation * (elements[i] - means[i]) / (double)songs->count;
        }
    }
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        if (!(variances[i] > 0)) {
            return ws_fail(error, WHOSINGS_ERROR_MODEL,
                           "the Mahalanobis distance needs two enrolled songs that differ");
        }
    }
    return 0;
}

static double mahalanobis(const double *variances, const ws_gaussian *p, const ws_gaussian *q) {
    double first[ELEMENT_COUNT];
    double second[ELEMENT_COUNT];
    list_elements(p, first);
    list_elements(q, second);
    double sum = 0;
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        sum += (first[i] - second[i]) * (first[i] - second[i]) / variances[i];
    }
    return sqrt(sum);
}

[[nodiscard]] static int fit_singers(const ws_training_set *set, void **result, ws_error *error) {
    gaussian_model *model = *result = calloc(1, sizeof *model);
    return model ? ws_gaussians_of_set(set, WS_BY_SINGER, &model->singers, error)
                 : ws_fail_memory(error);
}

[[nodiscard]] static int fit_divergence(const ws_training_set *set, void **result,
                                        ws_error *error) {
    WS_TRY(fit_singers(set, result, error));
    gaussian_model *model = *result;
    for (size_t i = 0; i < model->singers.count; i++) {
        WS_TRY(ws_gaussian_invert(&model->singers.items[i], set->singer_names[i], error));
    }
    return 0;
}

[[nodiscard]] static int fit_mahalanobis(const ws_training_set *set, void **result,
                                         ws_error *error) {
    WS_TRY(fit_singers(set, result, error));
    gaussian_model *model = *result;
    model->is_mahalanobis = true;
    WS_FREED ws_gaussians songs = {};
    WS_TRY(ws_gaussians_of_set(set, WS_BY_SONG, &songs, error));
    return measure_variances(&songs, model->variances, error);
}

[[nodiscard]] static int compare(const gaussian_model *model, const ws_frames *frames,
                                 ws_score *scores, ws_error *error) {
    ws_gaussian tested;
    ws_gaussian_measure(frames, &tested);
    if (!model->is_mahalanobis && ws_gaussian_invert(&tested, WS_TESTED_NAME, error)) {
        /* The fault is this recording's, and others may still be identified. */
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s", error ? error->message : "");
    }
    for (size_t i = 0; i < model->singers.count; i++) {
        const ws_gaussian *singer = &model->singers.items[i];
        scores[i].score = model->is_mahalanobis ? -mahalanobis(model->variances, singer, &tested)
                                                : -ws_gaussian_divergence(singer, &tested);
    }
    ws_weigh_scores(scores, model->singers.count,
                    model->is_mahalanobis ? MAHALANOBIS_SCALE : DIVERGENCE_SCALE, frames->count);
    return 0;
}

[[nodiscard]] static int score(const void *model, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error) {
    ws_frames frames;
    int status = ws_pool_frames(recordings, count, &frames, error);
    status = status ? status : compare(model, &frames, scores, error);
    free(frames.values.items);
    return status;
}

static void free_model(void *fitted) {
    gaussian_model *model = fitted;
    if (model) {
        free(model->singers.items);
        free(model);
    }
}

const ws_method ws_method_g_kl_a = {WS_PAPER_METHOD("g-kl-a"), .fit = fit_divergence,
                                    .score = score, .free = free_model};
const ws_method ws_method_g_mah = {WS_PAPER_METHOD("g-mah"), .fit = fit_mahalanobis, .score = score,
                                   .free = free_model};
