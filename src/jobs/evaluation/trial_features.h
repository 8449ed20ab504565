/* The features of an evaluation's clips, for all of its methods and conditions. A clip's stems are
 * decoded once, and methods that share a front end share their features. */
#ifndef WS_JOBS_EVALUATION_TRIAL_FEATURES_H
#define WS_JOBS_EVALUATION_TRIAL_FEATURES_H

#include "eval/singer_trial.h"
#include "jobs/job.h"

typedef struct {
    const ws_separation *separation;
    double sar_db; /* INFINITY for the solo voice */
    double enroll_sar_db;
} ws_condition;

/* For these places in the lists of --separation and --sar. */
ws_condition ws_condition_at(const ws_options *options, size_t separation, size_t sar);

/* The clips as one extractor hears them in one mix. */
typedef struct {
    const ws_feature_extractor *extractor;
    double sar_db;
    bool is_equalised;
    bool is_enrolled, is_tested;
    ws_features *features; /* for each clip */
} ws_take;

/* Set the first two, and leave the rest zero. */
typedef struct {
    ws_job *job;
    const ws_folds *folds;
    ws_feature_extractor *extractors;
    size_t extractor_count;
    WS_ARRAY(ws_take) takes;
    bool *is_unreadable; /* for each clip */
} ws_trial_features;

/* Obeys --channel-change, --same-accompaniment and --bands. A clip that cannot be read or mixed is
 * reported, and left out of every condition. Free the heard also after a failure. */
[[nodiscard]] int ws_trial_features_extract(ws_trial_features *heard, ws_error *error);
void ws_trial_features_free(ws_trial_features *heard);

/* A trial that is ready to run, for one of the job's conditions and methods. */
ws_singer_trial ws_trial_setup(const ws_trial_features *heard, const ws_condition *condition,
                               const ws_method *method);

#endif
