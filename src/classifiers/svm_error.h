/* The "ideal system" of the singer-error report, section 5.3: the SVM's vector for a recording also
 * holds how far the singer missed the low, middle and high notes. They are measured against the
 * input's score, or else against the tune that the singing is most like. */
#ifndef WS_CLASSIFIERS_SVM_ERROR_H
#define WS_CLASSIFIERS_SVM_ERROR_H

#include "classifiers/method.h"
#include "notes/error_model.h"

extern const ws_method ws_method_svm_error;

static inline bool ws_measures_errors(const ws_feature_extractor *extractor) {
    return extractor->front_end == ws_method_svm_error.front_end;
}

/* These are for such an extractor, and not while threads share it. Add any tunes, and prepare them
 * before it listens. */
[[nodiscard]] int ws_svm_error_add_tune(const ws_feature_extractor *extractor, const char *name,
                                        const ws_notes *notes, ws_error *error);
[[nodiscard]] int ws_svm_error_prepare_tunes(const ws_feature_extractor *extractor,
                                             ws_error *error);
/* From now on, singing with no score fails if there are no tunes either. Until then its errors are
 * unknown. */
void ws_svm_error_require_tune(const ws_feature_extractor *extractor);

/* Replaces the errors in features that have a row, unless the model is empty. */
void ws_svm_error_set_errors(ws_features *features, const ws_error_model *model);

#endif
