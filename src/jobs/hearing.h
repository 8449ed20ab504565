/* The features of an evaluation's clips under one condition, for every method that shares a
 * describer. */
#ifndef WS_JOBS_HEARING_H
#define WS_JOBS_HEARING_H

#include "eval/folds.h"
#include "jobs/job.h"
#include "singer/method.h"

typedef struct {
    const ws_separation *separation;
    double sar_db; /* INFINITY for the solo voice */
    double enroll_sar_db;
} ws_condition;

/* Starts zeroed. The arrays have an item for each clip, and may be one array. */
typedef struct {
    ws_listener listener;
    size_t clip_count;
    ws_features *tested;
    ws_features *enrolled;
} ws_hearing;

/* Obeys --channel-change and --same-accompaniment. A clip that cannot be read is reported and
 * marked in `is_unreadable`; one that is marked already is skipped. Free the hearing also after a
 * failure. */
int ws_hear_clips(ws_job *job, const ws_folds *folds, const ws_condition *condition,
                  const ws_method *method, bool *is_unreadable, ws_hearing *hearing,
                  ws_error *error);
void ws_hearing_free(ws_hearing *hearing);

/* An input with its accompaniment mixed in at this ratio, or alone for INFINITY. */
ws_input ws_input_at_sar(const ws_input *input, double sar_db);

#endif
