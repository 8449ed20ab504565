#ifndef WS_JOBS_REGISTRY_H
#define WS_JOBS_REGISTRY_H

#include "jobs/job.h"

/* Its own options, and those that every command of its kind has. */
ws_option_set ws_command_options(const ws_command *command);

#endif
