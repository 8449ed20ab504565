#include "catalog/classifier.h"

#include "catalog/singers.h"
#include "classifiers/svm_error.h"
#include "store/note_errors.h"
#include "store/tunes.h"

[[nodiscard]] static int offer_tune(void *extractor, const ws_tune_row *tune, ws_error *error) {
    return ws_svm_error_add_tune(extractor, tune->name, &tune->notes, error);
}

int ws_offer_stored_tunes(ws_store *store, const ws_feature_extractor *extractor, ws_error *error) {
    if (!ws_measures_errors(extractor)) {
        return 0;
    }
    WS_TRY(ws_store_each_tune(store, offer_tune, (void *)extractor, error));
    return ws_svm_error_prepare_tunes(extractor, error);
}

/* Gives each recording that was enrolled with a score the errors that were measured then. After
 * that, the extractor needs a tune for whatever it hears. */
[[nodiscard]] static int take_stored_errors(ws_classifier *own, ws_store *store, ws_error *error) {
    for (size_t i = 0; i < own->features.count; i++) {
        if (own->features.items[i].row_count) {
            ws_error_model model;
            WS_TRY(ws_store_recording_errors(store, own->enrolled.recordings.items[i].id, &model,
                                             error));
            ws_svm_error_set_errors(&own->features.items[i], &model);
        }
    }
    ws_svm_error_require_tune(&own->extractor);
    return 0;
}

[[nodiscard]] static int describe(void *context, size_t index, const ws_input *audio,
                                  ws_error *error) {
    const ws_classifier *own = context;
    return ws_extract_features(&own->extractor, audio, &own->features.items[index], nullptr, error);
}

[[nodiscard]] static int gather_set(ws_classifier *own, const ws_catalog *catalog,
                                    ws_error *error) {
    const char *last_singer = nullptr;
    for (size_t i = 0; i < own->features.count; i++) {
        const ws_enrolled_recording *recording = &own->enrolled.recordings.items[i];
        if (!own->features.items[i].row_count) {
            continue;
        }
        if (recording->singer != last_singer) {
            last_singer = recording->singer;
            WS_TRY(ws_array_push(&own->names, last_singer, error));
        }
        const ws_example example = {&own->features.items[i], own->names.count - 1, recording->song};
        WS_TRY(ws_array_push(&own->examples, example, error));
    }
    own->set = (ws_training_set){own->examples.items, own->examples.count, own->names.items,
                                 own->names.count,    &own->extractor,     catalog->thread_count,
                                 catalog->cancel};
    return ws_require_singers(catalog->store, own->names.count, own->enrolled.names.count, error);
}

int ws_classifier_open(ws_classifier *own, const ws_method *method, const ws_separation *separation,
                       ws_models *models, const ws_catalog *catalog, ws_error *error) {
    own->method = method;
    WS_TRY(ws_feature_extractor_open(&own->extractor, method, separation, models, error));
    WS_TRY(ws_offer_stored_tunes(catalog->store, &own->extractor, error));
    WS_TRY(ws_enrolled_list(&own->enrolled, catalog->store, error));
    WS_TRY(ws_array_append(&own->features, nullptr, own->enrolled.recordings.count, error));
    WS_TRY(ws_enrolled_hear(&own->enrolled, catalog, describe, own, error));
    WS_TRY(gather_set(own, catalog, error));
    WS_TRY(ws_measures_errors(&own->extractor) ? take_stored_errors(own, catalog->store, error)
                                               : 0);
    return method->fit(&own->set, &own->model, error);
}

void ws_classifier_close(ws_classifier *own) {
    if (own->model) {
        own->method->free(own->model);
    }
    for (size_t i = 0; i < own->features.count; i++) {
        ws_features_free(&own->features.items[i]);
    }
    free(own->features.items);
    free(own->examples.items);
    free(own->names.items);
    ws_enrolled_free(&own->enrolled);
    ws_feature_extractor_close(&own->extractor);
    *own = (ws_classifier){};
}
