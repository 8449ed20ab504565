/* What `singers remove --recording` and `singers move` share. */
#ifndef WS_JOBS_MENDING_H
#define WS_JOBS_MENDING_H

#include "jobs/job.h"

/* Erases the recordings that the options name, or with a `new_singer` moves them. */
[[nodiscard]] int ws_job_mend(ws_job *job, const char *new_singer, ws_error *error);

#endif
