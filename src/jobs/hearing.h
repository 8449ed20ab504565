/* The features of an evaluation's clips, for all of its methods and conditions. A clip's stems are
 * decoded once, and methods that share a describer share their features. */
#ifndef WS_JOBS_HEARING_H
#define WS_JOBS_HEARING_H

#include "eval/singer_trial.h"
#include "jobs/job.h"

typedef struct {
    const ws_separation *separation;
    double sar_db; /* INFINITY for the solo voice */
    double enroll_sar_db;
} ws_condition;

/* For these places in the lists of --separation and --sar. */
ws_condition ws_condition_at(const ws_options *options, size_t separation, size_t sar);

/* The clips as one listener hears them in one mix. */
typedef struct {
    const ws_listener *listener;
    double sar_db;
    bool is_equalised;
    bool is_enrolled, is_tested;
    ws_features *features; /* for each clip */
} ws_take;

/* Set the first two, and leave the rest zero. */
typedef struct {
    ws_job *job;
    const ws_folds *folds;
    ws_listener *listeners;
    size_t listener_count;
    WS_ARRAY(ws_take) takes;
    bool *is_unreadable; /* for each clip */
} ws_hearing;

/* Obeys --channel-change, --same-accompaniment and --bands. A clip that cannot be read or mixed is
 * reported, and left out of every condition. Free the hearing also after a failure. */
[[nodiscard]] int ws_hear_clips(ws_hearing *hearing, ws_error *error);
void ws_hearing_free(ws_hearing *hearing);

/* A trial that is ready to run, for one of the job's conditions and methods. */
ws_singer_trial ws_hearing_trial(const ws_hearing *hearing, const ws_condition *condition,
                                 const ws_method *method);

/* An input with its accompaniment mixed in at this ratio, or alone for INFINITY. */
ws_input ws_input_at_sar(const ws_input *input, double sar_db);

#endif
