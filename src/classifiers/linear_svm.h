/* A multi-class linear support vector machine over standardised vectors, trained by LIBLINEAR. */
#ifndef WS_CLASSIFIERS_LINEAR_SVM_H
#define WS_CLASSIFIERS_LINEAR_SVM_H

#include "classifiers/method.h"

typedef struct {
    size_t width;
    size_t singer_count;
    double *means;      /* of each element */
    double *deviations; /* infinite for an element that never varies */
    double *weights;    /* for each singer, one for each element and then the bias */
} ws_linear_svm;

/* `vectors` has a row of `width` for each example of the set. A NaN stands for an element that
 * could not be measured, and counts as that element's mean. Free the machine also after a
 * failure. */
[[nodiscard]] int ws_linear_svm_fit(const ws_training_set *set, const float *vectors, size_t width,
                                    ws_linear_svm *svm, ws_error *error);
void ws_linear_svm_free(ws_linear_svm *svm);

/* Adds `weight` times each singer's decision value to their score. */
void ws_linear_svm_decide(const ws_linear_svm *svm, const float *vector, double weight,
                          ws_score *scores);

#endif
