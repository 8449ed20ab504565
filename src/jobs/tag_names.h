/* Names singers from a tag, for `enroll --singer-tag`. Tags name acts, not voices, so every track
 * is heard first, and an act's tracks are grouped by voice. */
#ifndef WS_JOBS_TAG_NAMES_H
#define WS_JOBS_TAG_NAMES_H

#include "jobs/job.h"

/* Either the singer, or why the input is not to be enrolled. */
typedef struct {
    const char *singer;
    const char *status; /* "skipped", "no_voice" or "error" */
    const char *reason;
} ws_tag_name;

/* Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_tag_name) list; /* for each of the job's inputs */
    ws_strings texts;
} ws_tag_names;

/* Free them also after a failure. */
[[nodiscard]] int ws_name_by_tag(ws_job *job, ws_tag_names *names, ws_error *error);
void ws_tag_names_free(ws_tag_names *names);

#endif
