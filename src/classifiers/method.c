#include "classifiers/method.h"

#include "classifiers/discriminants.h"
#include "classifiers/embedding_method.h"
#include "classifiers/gaussian_methods.h"
#include "classifiers/gmm_methods.h"
#include "classifiers/svm.h"
#include "classifiers/svm_error.h"

#include <math.h>
#include <stdcountof.h>

static const ws_method *const METHODS[] = {
    &ws_method_embedding, &ws_method_ldf,   &ws_method_qdf,          &ws_method_gmm_a,
    &ws_method_gmm_kl_a,  &ws_method_gmm_s, &ws_method_gmm_kl_s_1nn, &ws_method_gmm_kl_s_3nn,
    &ws_method_g_kl_a,    &ws_method_g_mah, &ws_method_svm,          &ws_method_svm_error,
};

const ws_method *ws_method_at(size_t index) {
    return index < countof(METHODS) ? METHODS[index] : nullptr;
}

const ws_method *ws_classifier_at(size_t index) {
    return index ? ws_method_at(index) : nullptr;
}

void ws_features_free(ws_features *features) {
    free(features->values.items);
    free(features->cells.items);
    *features = (ws_features){};
}

void ws_scores_softmax(ws_score *scores, size_t count, double scale) {
    double best = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        best = fmax(best, scores[i].score);
    }
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        scores[i].probability = exp(scale * (scores[i].score - best));
        sum += scores[i].probability;
    }
    for (size_t i = 0; i < count; i++) {
        scores[i].probability /= sum;
    }
}

int ws_feature_extractor_open(ws_feature_extractor *extractor, const ws_method *method,
                              const ws_separation *separation, ws_models *models, ws_error *error) {
    *extractor = (ws_feature_extractor){.front_end = method->front_end,
                                        .coefficient_count = method->coefficient_count};
    WS_TRY(ws_models_separator(models, separation, &extractor->separator, error));
    return method->front_end->load ? method->front_end->load(extractor, models, error) : 0;
}

void ws_feature_extractor_close(ws_feature_extractor *extractor) {
    if (extractor->state) {
        extractor->front_end->unload(extractor->state);
    }
    *extractor = (ws_feature_extractor){};
}

int ws_extract_features(const ws_feature_extractor *extractor, const ws_input *input,
                        ws_features *features, ws_error *warning, ws_error *error) {
    ws_reader *reader;
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    const int status = extractor->front_end->describe(extractor, reader, features, error);
    features->duration_s = ws_reader_about(reader)->duration_s;
    const char *sentence = ws_reader_warning(reader);
    ws_error_set(warning, WHOSINGS_OK, "%s", sentence ? sentence : "");
    ws_reader_close(reader);
    return status;
}
