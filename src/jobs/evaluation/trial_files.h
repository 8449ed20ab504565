/* What `evaluate singers -o DIR` writes: decisions.csv, with a row for each clip and song under
 * each condition, and a confusion matrix of the clips for each condition. */
#ifndef WS_JOBS_EVALUATION_TRIAL_FILES_H
#define WS_JOBS_EVALUATION_TRIAL_FILES_H

#include "eval/singer_trial.h"
#include "jobs/evaluation/trial_features.h"

/* Starts zeroed, and does nothing unless the job has an --output. */
typedef struct {
    ws_file decisions;
    ws_renderer renderer;
} ws_trial_files;

[[nodiscard]] int ws_trial_files_open(ws_trial_files *files, const ws_job *job, ws_error *error);
[[nodiscard]] int ws_trial_files_add(ws_trial_files *files, const ws_job *job,
                                     const ws_condition *condition, const ws_singer_trial *trial,
                                     ws_error *error);
/* As ws_file_close. */
[[nodiscard]] int ws_trial_files_close(ws_trial_files *files, int status, ws_error *error);

typedef struct {
    char text[96];
} ws_trial_name;

/* For a file about one trial, such as confusion_gmm-a_none_0dB. */
ws_trial_name ws_name_trial(const char *kind, const ws_method *method,
                            const ws_condition *condition);

/* The fields that say which condition a record is about. A solo voice has a null ratio. */
void ws_put_condition(ws_object result, const ws_job *job, const ws_condition *condition,
                      const ws_method *method);

#endif
