#ifndef WS_JOBS_SEPARATOR_H
#define WS_JOBS_SEPARATOR_H

#include "jobs/job.h"
#include "voice/separation.h"

/* Opens the `index`th choice of --separation, for a command that needs a melody or stems from it,
 * and so cannot take "none". Close it also after a failure. */
[[nodiscard]] int ws_job_open_separator(const ws_job *job, size_t index, ws_separator *separator,
                                        ws_error *error);

/* ws_job_each_input, with the opened ws_separator as the context. */
[[nodiscard]] int ws_job_separate_each(ws_job *job, ws_input_step *work, ws_error *error);

#endif
