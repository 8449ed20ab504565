#include "jobs/means.h"

#include "jobs/hearing.h"
#include "jobs/separator.h"

#include <math.h>
#include <string.h>

struct ws_measured_clip {
    ws_measures measures;
    char *failure;
    bool was_reported;
};

typedef struct {
    ws_job *job;
    const ws_means *means;
    double sar_db;
    ws_measures sums;
    size_t clip_count;
} condition;

[[nodiscard]] static int measure_clip(void *context, size_t index, ws_error *error) {
    const condition *run = context;
    struct ws_measured_clip *clip = &run->means->clips[index];
    if (clip->failure) {
        return 0;
    }
    const ws_input input = ws_input_at_sar(&run->job->inputs.items[index], run->sar_db);
    clip->measures = (ws_measures){.weight = 1};
    const int status = run->means->measure(run->means->context, &input, &clip->measures, error);
    if (!ws_is_file_failure(status)) {
        return status;
    }
    clip->failure = strdup(error->message);
    return clip->failure ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int add_clip(void *context, size_t index, ws_error *error) {
    condition *run = context;
    struct ws_measured_clip *clip = &run->means->clips[index];
    if (!clip->failure) {
        run->clip_count++;
        run->sums.weight += clip->measures.weight;
        for (size_t i = 0; i < WS_MAX_MEANS; i++) {
            run->sums.values[i] += clip->measures.weight * clip->measures.values[i];
        }
    } else if (!clip->was_reported) {
        clip->was_reported = true;
        return ws_job_emit_failure(run->job, run->job->inputs.items[index].name, clip->failure,
                                   error);
    }
    return 0;
}

int ws_job_means(ws_job *job, ws_means *means, ws_error *error) {
    if (!means->clips && !(means->clips = calloc(job->inputs.count + 1, sizeof *means->clips))) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < job->options.sar.count; i++) {
        condition run = {.job = job, .means = means, .sar_db = job->options.sar.items[i]};
        WS_TRY(ws_job_run_tasks(job, job->inputs.count, measure_clip, add_clip, &run, error));
        ws_record record;
        const ws_object result = ws_record_start(&record, job->arguments.items[0]);
        means->describe(means->context, result);
        ws_put_number(result, "sar_db", isfinite(run.sar_db) ? run.sar_db : NAN, 2);
        ws_put_integer(result, "clip_count", (long long)run.clip_count);
        for (size_t k = 0; means->keys[k]; k++) {
            ws_put_number(result, means->keys[k], run.sums.values[k] / run.sums.weight, 4);
        }
        WS_TRY(ws_job_emit(job, &record, error));
        WS_TRY(ws_job_flush(job, error));
    }
    return 0;
}

void ws_means_free(const ws_job *job, ws_means *means) {
    for (size_t i = 0; means->clips && i < job->inputs.count; i++) {
        free(means->clips[i].failure);
    }
    free(means->clips);
    means->clips = nullptr;
}

static void name_separation(void *separator, ws_object result) {
    ws_put_text(result, "separation", ((const ws_separator *)separator)->separation->name);
}

int ws_job_separation_means(ws_job *job, const char *const *keys, ws_measure *measure,
                            ws_error *error) {
    ws_separator separator = {};
    ws_means means = {
        .keys = keys, .measure = measure, .describe = name_separation, .context = &separator};
    int status = 0;
    for (size_t i = 0; i < job->options.separation.count && !status; i++) {
        status = ws_job_open_separator(job, i, &separator, error);
        status = status ? status : ws_job_means(job, &means, error);
        ws_separator_close(&separator);
    }
    ws_means_free(job, &means);
    return status;
}
