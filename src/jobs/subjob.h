/* Lets one command use what another would print. */
#ifndef WS_JOBS_SUBJOB_H
#define WS_JOBS_SUBJOB_H

#include "jobs/job.h"

/* Runs a command on one input, with no messages or progress, and gives its JSON object, which the
 * caller releases. A file's failure is this call's failure. Any thread may call it. */
int ws_run_subjob(const char *command, const ws_options *options, const ws_input *input,
                  struct json_t **answer, ws_error *error);

#endif
