/* Evaluations that measure each clip of a manifest alone, and report the means for each separation
 * and each --sar. */
#ifndef WS_JOBS_CLIP_MEANS_H
#define WS_JOBS_CLIP_MEANS_H

#include "jobs/separator.h"

enum {
    WS_MAX_MEASURES = 8
};

typedef struct {
    double weight; /* starts at 1 */
    double values[WS_MAX_MEASURES];
} ws_clip_measures;

/* Called on any thread, with the accompaniment mixed in. */
typedef int ws_clip_measure(const ws_separator *separator, const ws_input *input,
                            ws_clip_measures *measures, ws_error *error);

/* `keys` names the values, and ends with NULL. A clip that fails is reported and left out. */
int ws_job_clip_means(ws_job *job, const char *const *keys, ws_clip_measure *measure,
                      ws_error *error);

#endif
