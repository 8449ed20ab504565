/* Runs one method over the folds. A clip is decided alone, and a song from all its clips together.
 * Both are closed-set: the best candidate counts, whatever the threshold. One with no voice is
 * wrong. */
#ifndef WS_EVAL_SINGER_TRIAL_H
#define WS_EVAL_SINGER_TRIAL_H

#include "classifiers/method.h"
#include "eval/accuracy.h"
#include "eval/folds.h"

#define WS_NOBODY SIZE_MAX

typedef struct {
    bool was_tested;
    size_t singer; /* the best candidate, or WS_NOBODY */
    ws_score score;
} ws_decision;

typedef struct {
    /* Set by the caller. The arrays have an item for each clip of the folds. */
    const ws_folds *folds;
    const ws_method *method;
    const ws_feature_extractor *extractor;
    const ws_features *enrolled_features;
    const ws_features *tested_features;
    const bool *is_unreadable; /* such a clip is left out */
    int thread_count;
    const ws_cancel *cancel;

    /* The results, which start zeroed. */
    ws_decision *clip_decisions;
    ws_decision *song_decisions;
    ws_tally clips;
    ws_tally songs;
} ws_singer_trial;

/* Free the trial also after a failure. */
[[nodiscard]] int ws_singer_trial_run(ws_singer_trial *trial, ws_error *error);
void ws_singer_trial_free(ws_singer_trial *trial);

#endif
