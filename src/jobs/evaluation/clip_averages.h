/* Evaluations that measure each clip of a manifest alone, and report the means for each --sar. */
#ifndef WS_JOBS_EVALUATION_CLIP_AVERAGES_H
#define WS_JOBS_EVALUATION_CLIP_AVERAGES_H

#include "jobs/job.h"

constexpr int WS_MAX_AVERAGES = 8;

typedef struct {
    double weight; /* starts at 1 */
    double values[WS_MAX_AVERAGES];
} ws_measures;

/* Called on any thread, with the accompaniment mixed in. */
typedef int ws_measure(void *context, const ws_input *input, ws_measures *measures,
                       ws_error *error);

/* One of these serves all the conditions of a job, so that a clip's failure is reported once. */
typedef struct {
    const char *const *keys; /* of the values; ends with null */
    ws_measure *measure;
    /* Puts the fields that name the condition. */
    void (*describe)(void *context, ws_object result);
    void *context;
    WS_ARRAY(struct ws_measured_clip) clips; /* starts zeroed */
} ws_clip_averages;

/* Emits a record for each --sar. A clip that fails is reported and left out. */
[[nodiscard]] int ws_job_average_clips(ws_job *job, ws_clip_averages *means, ws_error *error);
void ws_clip_averages_free(ws_clip_averages *means);

/* The same for each --separation, with the open ws_analyser as the context. */
[[nodiscard]] int ws_job_average_separations(ws_job *job, unsigned wanted, const char *const *keys,
                                             ws_measure *measure, ws_error *error);

#endif
