/* The singer recognition of the singer-error report, section 4: a linear SVM on one vector for each
 * recording. A singer's score is their decision value; for several recordings, its mean. */
#ifndef WS_CLASSIFIERS_SVM_H
#define WS_CLASSIFIERS_SVM_H

#include "classifiers/method.h"
#include "dsp/mfcc.h"

constexpr int WS_REPORT_MFCC_COUNT = 40;
constexpr int WS_SVM_ROW_WIDTH =
    WS_MFCC_BAND_COUNT - 1; /* all there are, for the experiment on their number */
constexpr int WS_MAX_SUMMARY_WIDTH = 3 * WS_SVM_ROW_WIDTH;

/* Which statistics of each coefficient make a recording's vector. Each adds to the one before. */
typedef enum {
    WS_MEANS,
    WS_DEVIATIONS,
    WS_CHANGES, /* the mean size of the step from one frame to the next */
    WS_FEATURE_SET_COUNT,
    WS_DEFAULT_FEATURE_SET = WS_DEVIATIONS
} ws_feature_set;

/* Fills `vector` from the first `coefficient_count` of each row, and returns its width. */
size_t ws_summarise(const ws_features *mfccs, ws_feature_set set, size_t coefficient_count,
                    float *vector);

extern const ws_method ws_method_svm;
/* For experiments on other vectors: takes each recording's one row as it is. */
extern const ws_method ws_method_svm_of_rows;

/* The `score` and `free` of both. */
[[nodiscard]] int ws_svm_score(const void *fitted, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error);
void ws_svm_free(void *fitted);

#endif
