#include "jobs/clip_means.h"

#include "jobs/hearing.h"

#include <math.h>
#include <string.h>

typedef struct {
    ws_clip_measures measures;
    char *failure;
    bool was_reported;
} clip;

typedef struct {
    ws_job *job;
    ws_clip_measure *measure;
    clip *clips;
    ws_separator separator;
    double sar_db;
    ws_clip_measures sums;
    size_t clip_count;
} evaluation;

static int measure_clip(void *context, size_t index, ws_error *error) {
    const evaluation *run = context;
    clip *own = &run->clips[index];
    if (own->failure) {
        return 0;
    }
    const ws_input input = ws_input_at_sar(&run->job->inputs.items[index], run->sar_db);
    own->measures = (ws_clip_measures){.weight = 1};
    const int status = run->measure(&run->separator, &input, &own->measures, error);
    if (!ws_is_file_failure(status)) {
        return status;
    }
    own->failure = strdup(error->message);
    return own->failure ? 0 : ws_fail_memory(error);
}

static int add_clip(void *context, size_t index, ws_error *error) {
    evaluation *run = context;
    clip *own = &run->clips[index];
    if (!own->failure) {
        run->clip_count++;
        run->sums.weight += own->measures.weight;
        for (size_t i = 0; i < WS_MAX_MEASURES; i++) {
            run->sums.values[i] += own->measures.weight * own->measures.values[i];
        }
    } else if (!own->was_reported) {
        own->was_reported = true;
        ws_record record;
        ws_record_start(&record, run->job->inputs.items[index].name);
        ws_record_fail(&record, own->failure);
        return ws_job_emit(run->job, &record, error);
    }
    return 0;
}

static int try_condition(evaluation *run, const char *const *keys, ws_error *error) {
    ws_job *job = run->job;
    run->sums = (ws_clip_measures){0};
    run->clip_count = 0;
    WS_TRY(ws_job_run_tasks(job, job->inputs.count, measure_clip, add_clip, run, error));
    ws_record record;
    const ws_object result = ws_record_start(&record, job->arguments.items[0]);
    ws_put_text(result, "separation", run->separator.separation->name);
    ws_put_number(result, "sar_db", isfinite(run->sar_db) ? run->sar_db : NAN, 2);
    ws_put_integer(result, "clip_count", (long long)run->clip_count);
    for (size_t i = 0; keys[i]; i++) {
        ws_put_number(result, keys[i], run->sums.values[i] / run->sums.weight, 4);
    }
    WS_TRY(ws_job_emit(job, &record, error));
    return ws_job_flush(job, error);
}

int ws_job_clip_means(ws_job *job, const char *const *keys, ws_clip_measure *measure,
                      ws_error *error) {
    evaluation run = {job, measure, .clips = calloc(job->inputs.count + 1, sizeof(clip))};
    if (!run.clips) {
        return ws_fail_memory(error);
    }
    int status = 0;
    for (size_t i = 0; i < job->options.separation.count && !status; i++) {
        status = ws_job_open_separator(job, i, &run.separator, error);
        for (size_t j = 0; j < job->options.sar.count && !status; j++) {
            run.sar_db = job->options.sar.items[j];
            status = try_condition(&run, keys, error);
        }
        ws_separator_close(&run.separator);
    }
    for (size_t i = 0; i < job->inputs.count; i++) {
        free(run.clips[i].failure);
    }
    free(run.clips);
    return status;
}
