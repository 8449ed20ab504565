/* Evaluations that measure each clip of a manifest alone, and report the means for each --sar. */
#ifndef WS_JOBS_MEANS_H
#define WS_JOBS_MEANS_H

#include "jobs/job.h"

constexpr int WS_MAX_MEANS = 8;

typedef struct {
    double weight; /* starts at 1 */
    double values[WS_MAX_MEANS];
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
    struct ws_measured_clip *clips; /* starts null */
} ws_means;

/* Emits a record for each --sar. A clip that fails is reported and left out. */
[[nodiscard]] int ws_job_means(ws_job *job, ws_means *means, ws_error *error);
void ws_means_free(const ws_job *job, ws_means *means);

/* The same for each --separation, with the opened ws_separator as the context. */
[[nodiscard]] int ws_job_separation_means(ws_job *job, const char *const *keys, ws_measure *measure,
                                          ws_error *error);

#endif
