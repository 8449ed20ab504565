/* The experiments of the singer-error report, sections 4.3 and 4.4. `setup` is a trial that has not
 * been run. Each gives the share of clips that get the right singer, or NaN if no SVM can be
 * fitted. */
#ifndef WS_EVAL_SVM_EXPERIMENTS_H
#define WS_EVAL_SVM_EXPERIMENTS_H

#include "classifiers/svm.h"
#include "eval/singer_trial.h"

/* With another vector for each recording. The setup's features are rows of MFCCs. */
[[nodiscard]] int ws_accuracy_with_features(const ws_singer_trial *setup, ws_feature_set set,
                                            size_t coefficient_count, double *share,
                                            ws_error *error);

/* Those with clips in the folds. */
size_t ws_trial_singer_count(const ws_singer_trial *setup);

/* The mean over seeded random sets of this many singers: 100 sets of up to five, and fewer of more.
 */
[[nodiscard]] int ws_accuracy_among_singers(const ws_singer_trial *setup, size_t singer_count,
                                            double *share, ws_error *error);

#endif
