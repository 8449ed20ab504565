#include "jobs/hearing.h"

#include <math.h>
#include <string.h>

typedef struct {
    ws_job *job;
    const ws_folds *folds;
    const ws_condition *condition;
    ws_hearing *hearing;
    bool *is_unreadable;
    char **sentences; /* for each clip: why it is unreadable, or its warning */
} hearing_run;

ws_input ws_input_at_sar(const ws_input *input, double sar_db) {
    ws_input mixed = *input;
    mixed.mix.adds_accompaniment = isfinite(sar_db);
    mixed.mix.sar_db = sar_db;
    return mixed;
}

static int hear_clip(const hearing_run *run, size_t index, ws_error *warning, ws_error *error) {
    const ws_options *options = &run->job->options;
    const ws_hearing *hearing = run->hearing;
    const ws_clip *clip = &run->folds->clips.items[index];
    ws_input input = *clip->input;
    if (options->same_accompaniment) {
        input.mix = ws_folds_counterpart(run->folds, index)->input->mix;
    }
    const bool is_tested = clip->fold != WS_NEVER_TESTED;
    const bool is_enrolled = !is_tested || run->folds->fold_count > 1;
    if (is_enrolled) {
        const ws_input enrolled = ws_input_at_sar(&input, run->condition->enroll_sar_db);
        WS_TRY(ws_listen(&hearing->listener, &enrolled, &hearing->enrolled[index], warning, error));
    }
    if (is_tested && (!is_enrolled || hearing->tested != hearing->enrolled)) {
        ws_input tested = ws_input_at_sar(&input, run->condition->sar_db);
        const size_t row = (size_t)(clip->input - run->job->inputs.items);
        tested.mix.equaliser_seed = options->channel_change ? row + 1 : 0;
        WS_TRY(ws_listen(&hearing->listener, &tested, &hearing->tested[index], warning, error));
    }
    return 0;
}

static int work(void *context, size_t index, ws_error *error) {
    const hearing_run *run = context;
    if (run->is_unreadable[index]) {
        return 0;
    }
    ws_error warning = {0};
    const int status = hear_clip(run, index, &warning, error);
    if (status && !ws_is_file_failure(status)) {
        return status;
    }
    run->is_unreadable[index] = status != 0;
    const char *sentence = status ? error->message : warning.message;
    return *sentence && !(run->sentences[index] = strdup(sentence)) ? ws_fail_memory(error) : 0;
}

static int report(void *context, size_t index, ws_error *error) {
    const hearing_run *run = context;
    const char *sentence = run->sentences[index];
    if (sentence && run->is_unreadable[index]) {
        ws_record record;
        ws_record_start(&record, run->folds->clips.items[index].input->name);
        ws_record_fail(&record, sentence);
        return ws_job_emit(run->job, &record, error);
    }
    if (sentence) {
        ws_job_say(run->job, WHOSINGS_WARNING, "%s", sentence);
    }
    return 0;
}

int ws_hear_clips(ws_job *job, const ws_folds *folds, const ws_condition *condition,
                  const ws_method *method, bool *is_unreadable, ws_hearing *hearing,
                  ws_error *error) {
    ws_listener *listener = &hearing->listener;
    WS_TRY(ws_listener_open(listener, method, condition->separation, job->options.models, error));
    for (size_t i = 0; i < job->options.method.count; i++) {
        const ws_method *other = ws_method_at(job->options.method.items[i]);
        if (other->describer == method->describer) {
            listener->coefficient_count =
                WS_MAX(listener->coefficient_count, other->coefficient_count);
        }
    }
    const size_t count = hearing->clip_count = folds->clips.count;
    const bool sides_differ =
        job->options.channel_change || condition->sar_db != condition->enroll_sar_db;
    hearing->tested = calloc(count, sizeof(ws_features));
    hearing->enrolled = sides_differ ? calloc(count, sizeof(ws_features)) : hearing->tested;
    hearing_run run = {job,     folds,         condition,
                       hearing, is_unreadable, calloc(count, sizeof(char *))};
    const int status = hearing->tested && hearing->enrolled && run.sentences
                           ? ws_job_run_tasks(job, count, work, report, &run, error)
                           : ws_fail_memory(error);
    for (size_t i = 0; run.sentences && i < count; i++) {
        free(run.sentences[i]);
    }
    free(run.sentences);
    return status;
}

static void free_features(ws_features *features, size_t count) {
    for (size_t i = 0; features && i < count; i++) {
        ws_features_free(&features[i]);
    }
    free(features);
}

void ws_hearing_free(ws_hearing *hearing) {
    if (hearing->enrolled != hearing->tested) {
        free_features(hearing->enrolled, hearing->clip_count);
    }
    free_features(hearing->tested, hearing->clip_count);
    ws_listener_close(&hearing->listener);
    *hearing = (ws_hearing){0};
}
