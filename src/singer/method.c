#include "singer/method.h"

#include "singer/discriminants.h"
#include "singer/embedding.h"
#include "singer/gaussian_methods.h"
#include "singer/gmm_methods.h"
#include "singer/svm.h"
#include "singer/svm_error.h"
#include "voice/presence.h"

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

void ws_features_free(ws_features *features) {
    free(features->values.items);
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

int ws_listener_open(ws_listener *listener, const ws_method *method,
                     const ws_separation *separation, const char *models, ws_error *error) {
    *listener = (ws_listener){.describer = method->describer,
                              .coefficient_count = method->coefficient_count};
    WS_TRY(ws_separator_open(&listener->separator, separation, models, error));
    return method->describer->load ? method->describer->load(listener, models, error) : 0;
}

void ws_listener_close(ws_listener *listener) {
    ws_separator_close(&listener->separator);
    if (listener->describer_state) {
        listener->describer->unload(listener->describer_state);
    }
    *listener = (ws_listener){};
}

int ws_listener_split(const ws_listener *listener, ws_reader *reader, ws_stem_sink stems,
                      double *voice_s, ws_error *error) {
    const ws_separation *separation = listener->separator.separation;
    ws_presence presence = {};
    const ws_split wanted = {stems, ws_presence_sink(&presence), .is_gated = true};
    WS_TRY(separation->split(listener->separator.state, reader, &wanted, error));
    *voice_s = separation->track ? ws_presence_voice_s(&presence) : NAN;
    return 0;
}

int ws_listen(const ws_listener *listener, const ws_input *input, ws_features *features,
              ws_error *warning, ws_error *error) {
    ws_reader *reader;
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    const int status = listener->describer->describe(listener, reader, features, error);
    features->duration_s = ws_reader_about(reader)->duration_s;
    const char *sentence = ws_reader_warning(reader);
    ws_error_set(warning, WHOSINGS_OK, "%s", sentence ? sentence : "");
    ws_reader_close(reader);
    return status;
}
