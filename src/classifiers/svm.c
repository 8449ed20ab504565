#include "classifiers/svm.h"

#include "classifiers/linear_svm.h"
#include "classifiers/mfcc_front_end.h"

#include <math.h>
#include <string.h>

/* Of the softmax that gives the probabilities, chosen as for ws_weigh_scores. */
constexpr double SCALE = 1.8;

typedef size_t vector_maker(const ws_features *features, float *vector);

typedef struct {
    vector_maker *make_vector;
    ws_linear_svm machine;
} svm_model;

size_t ws_summarise(const ws_features *mfccs, ws_feature_set set, size_t coefficient_count,
                    float *vector) {
    double sums[WS_FEATURE_SET_COUNT][WS_MFCC_BAND_COUNT] = {};
    const float *previous = mfccs->values.items;
    for (size_t i = 0; i < mfccs->row_count; i++) {
        const float *row = mfccs->values.items + i * mfccs->width;
        for (size_t k = 0; k < coefficient_count; k++) {
            sums[WS_MEANS][k] += row[k];
            sums[WS_DEVIATIONS][k] += (double)row[k] * row[k];
            sums[WS_CHANGES][k] += fabsf(row[k] - previous[k]);
        }
        previous = row;
    }
    const double count = (double)mfccs->row_count;
    for (size_t k = 0; k < coefficient_count; k++) {
        const double mean = sums[WS_MEANS][k] / count;
        const double statistics[] = {mean,
                                     sqrt(fmax(sums[WS_DEVIATIONS][k] / count - mean * mean, 0)),
                                     sums[WS_CHANGES][k] / fmax(count - 1, 1)};
        for (size_t i = 0; i <= set; i++) {
            vector[i * coefficient_count + k] = (float)statistics[i];
        }
    }
    return (set + 1) * coefficient_count;
}

static size_t summarise_mfccs(const ws_features *features, float *vector) {
    return ws_summarise(features, WS_DEFAULT_FEATURE_SET, WS_REPORT_MFCC_COUNT, vector);
}

static size_t copy_row(const ws_features *features, float *vector) {
    memcpy(vector, features->values.items, features->width * sizeof *vector);
    return features->width;
}

[[nodiscard]] static int fit(const ws_training_set *set, vector_maker *make_vector, void **result,
                             ws_error *error) {
    svm_model *model = *result = calloc(1, sizeof *model);
    float *vectors = calloc(set->example_count, WS_MAX_SUMMARY_WIDTH * sizeof *vectors);
    int status = model && vectors ? 0 : ws_fail_memory(error);
    if (!status) {
        model->make_vector = make_vector;
        size_t width = 0;
        for (size_t i = 0; i < set->example_count; i++) {
            width = make_vector(set->examples[i].features, vectors + i * width);
        }
        status = ws_linear_svm_fit(set, vectors, width, &model->machine, error);
    }
    free(vectors);
    return status;
}

[[nodiscard]] static int fit_mfccs(const ws_training_set *set, void **model, ws_error *error) {
    return fit(set, summarise_mfccs, model, error);
}

[[nodiscard]] static int fit_rows(const ws_training_set *set, void **model, ws_error *error) {
    return fit(set, copy_row, model, error);
}

int ws_svm_score(const void *fitted, const ws_features *const *recordings, size_t count,
                 ws_score *scores, ws_error *) {
    const svm_model *model = fitted;
    memset(scores, 0, model->machine.singer_count * sizeof *scores);
    for (size_t i = 0; i < count; i++) {
        float vector[WS_MAX_SUMMARY_WIDTH];
        model->make_vector(recordings[i], vector);
        ws_linear_svm_decide(&model->machine, vector, 1 / (double)count, scores);
    }
    ws_scores_softmax(scores, model->machine.singer_count, SCALE);
    return 0;
}

void ws_svm_free(void *fitted) {
    svm_model *model = fitted;
    if (model) {
        ws_linear_svm_free(&model->machine);
        free(model);
    }
}

const ws_method ws_method_svm = {.name = "svm",
                                 .front_end = &ws_mfcc_front_end,
                                 .coefficient_count = WS_SVM_ROW_WIDTH,
                                 .fit = fit_mfccs,
                                 .score = ws_svm_score,
                                 .free = ws_svm_free};

const ws_method ws_method_svm_of_rows = {
    .name = "svm", .fit = fit_rows, .score = ws_svm_score, .free = ws_svm_free};
