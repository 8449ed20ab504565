#include "jobs/evaluation/clip_averages.h"

#include "jobs/analysing.h"

#include <math.h>
#include <string.h>

struct ws_measured_clip {
    ws_measures measures;
    char *failure;
    bool was_reported;
};

typedef struct {
    ws_job *job;
    const ws_clip_averages *means;
    double sar_db;
    ws_measures sums;
    size_t clip_count;
} condition;

[[nodiscard]] static int measure_clip(void *context, size_t index, ws_error *error) {
    const condition *run = context;
    struct ws_measured_clip *clip = &run->means->clips.items[index];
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
    struct ws_measured_clip *clip = &run->means->clips.items[index];
    if (!clip->failure) {
        run->clip_count++;
        run->sums.weight += clip->measures.weight;
        for (size_t i = 0; i < WS_MAX_AVERAGES; i++) {
            run->sums.values[i] += clip->measures.weight * clip->measures.values[i];
        }
    } else if (!clip->was_reported) {
        clip->was_reported = true;
        return ws_job_emit_failure(run->job, run->job->inputs.items[index].name, clip->failure,
                                   error);
    }
    return 0;
}

int ws_job_average_clips(ws_job *job, ws_clip_averages *means, ws_error *error) {
    WS_TRY(ws_array_append(&means->clips, nullptr, job->inputs.count - means->clips.count, error));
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

void ws_clip_averages_free(ws_clip_averages *means) {
    for (size_t i = 0; i < means->clips.count; i++) {
        free(means->clips.items[i].failure);
    }
    ws_array_free(&means->clips);
}

static void name_separation(void *analyser, ws_object result) {
    ws_put_text(result, "separation", ((const ws_analyser *)analyser)->separator.separation->name);
}

int ws_job_average_separations(ws_job *job, unsigned wanted, const char *const *keys,
                               ws_measure *measure, ws_error *error) {
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    WS_SCOPED(ws_clip_averages_free)
    ws_clip_averages means = {
        .keys = keys, .measure = measure, .describe = name_separation, .context = &analyser};
    for (size_t i = 0; i < job->options.separation.count; i++) {
        job->context.separation = ws_separation_at(job->options.separation.items[i]);
        if (!job->context.separation->track) {
            return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s needs a separation other than %s",
                           job->command->info.name, job->context.separation->name);
        }
        ws_analyser_close(&analyser);
        WS_TRY(ws_job_open_analyser(job, wanted, &analyser, error));
        WS_TRY(ws_job_average_clips(job, &means, error));
    }
    return 0;
}
