#ifndef WS_JOBS_OUTPUTS_H
#define WS_JOBS_OUTPUTS_H

#include "jobs/job.h"

/* Gives each input its own name under --output, and notes the files that no output may replace. */
[[nodiscard]] int ws_job_plan_outputs(ws_job *job, ws_error *error);

#endif
