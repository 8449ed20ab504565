#include "jobs/error_sources.h"

#include "store/note_errors.h"
#include "store/tunes.h"

[[nodiscard]] static int offer_tune(void *listener, const ws_tune_row *tune, ws_error *error) {
    return ws_svm_error_add_tune(listener, tune->name, &tune->notes, error);
}

int ws_offer_stored_tunes(ws_store *store, const ws_listener *listener, ws_error *error) {
    if (!ws_listens_for_errors(listener)) {
        return 0;
    }
    WS_TRY(ws_store_each_tune(store, offer_tune, (void *)listener, error));
    return ws_svm_error_prepare_tunes(listener, error);
}

int ws_take_stored_errors(ws_store *store, ws_enrolled *enrolled, ws_error *error) {
    if (!ws_listens_for_errors(enrolled->set.listener)) {
        return 0;
    }
    for (size_t i = 0; i < enrolled->recordings.count; i++) {
        ws_enrolled_recording *recording = &enrolled->recordings.items[i];
        if (recording->features.row_count) {
            ws_error_model model;
            WS_TRY(ws_store_recording_errors(store, recording->id, &model, error));
            ws_svm_error_set_errors(&recording->features, &model);
        }
    }
    ws_svm_error_require_tune(enrolled->set.listener);
    return 0;
}
