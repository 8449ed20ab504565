#include "jobs/job.h"

#include <jansson.h>

static bool has_summary(const ws_job *job) {
    return job->command->summed_up_as && !job->options.json && !job->options.csv;
}

bool ws_job_is_brief(const ws_job *job) {
    return has_summary(job) && job->inputs.count > WS_SCREENFUL;
}

static void pass_message(void *context, whosings_severity severity, const char *sentence) {
    ws_job *job = context;
    job->failure_count += severity == WHOSINGS_FILE_ERROR;
    const bool is_one_too_many = severity == WHOSINGS_WARNING && !job->options.quiet &&
                                 ++job->recap.warning_count > WS_SCREENFUL && ws_job_is_brief(job);
    if (job->callbacks.message && !is_one_too_many &&
        (!job->options.quiet || severity == WHOSINGS_FILE_ERROR)) {
        WS_FREED char *printable = ws_text_printable(sentence);
        job->callbacks.message(job->callbacks.context, severity,
                               printable ? printable : "there is not enough memory");
    }
}

static int pass_progress(void *context, double done, double total) {
    const ws_job *job = context;
    if (job->callbacks.progress && !job->options.quiet) {
        job->callbacks.progress(job->callbacks.context, (size_t)done, (size_t)total);
    }
    return 0;
}

void ws_job_start_context(ws_job *job) {
    const ws_options *options = &job->options;
    job->context = (whosings){.database = options->db,
                              .models = {.folder = options->models},
                              .classifier_method = ws_classifier_at(options->method.items[0]),
                              .separation = ws_separation_at(options->separation.items[0]),
                              .thread_count = options->jobs,
                              .cancel = &job->cancel,
                              .observer = {job, pass_message, pass_progress}};
}

int ws_job_store(ws_job *job, ws_store **store, ws_error *error) {
    return ws_context_store(&job->context, store, error);
}

int ws_job_emit(ws_job *job, ws_record *record, ws_error *error) {
    const char *failure = json_string_value(json_object_get(record->fields, "error"));
    if (failure) {
        ws_job_say(job, WHOSINGS_FILE_ERROR, "%s", failure);
    }
    const json_t *warnings = json_object_get(record->fields, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        ws_job_say(job, WHOSINGS_WARNING, "%s", json_string_value(json_array_get(warnings, i)));
    }
    WS_SCOPED(ws_record_free) ws_record taken = *record;
    *record = (ws_record){};
    WS_TRY(taken.is_out_of_memory ? ws_fail_memory(error) : 0);
    WS_TRY(has_summary(job) ? ws_recap_add(&job->recap, &taken, error) : 0);
    WS_TRY(ws_job_is_brief(job) || (job->printed && !failure)
               ? 0
               : ws_render(&job->renderer, &taken, error));
    return job->renderer.format == WS_FORMAT_TABLE ? 0 : ws_job_flush(job, error);
}

int ws_job_emit_failure(ws_job *job, const char *file, const char *sentence, ws_error *error) {
    ws_record record;
    ws_record_start(&record, file);
    ws_record_fail(&record, sentence);
    return ws_job_emit(job, &record, error);
}

int ws_job_flush(ws_job *job, ws_error *error) {
    return ws_renderer_flush(&job->renderer, error);
}

int ws_job_run_tasks(ws_job *job, size_t count, ws_task *work, ws_task *finish, void *context,
                     ws_error *error) {
    const ws_tasks tasks = {count,        job->options.live ? 1 : job->options.jobs,
                            &job->cancel, context,
                            work,         .finish = finish};
    return ws_run_observed(&job->context.observer, &tasks, error);
}

int ws_record_file_failure(ws_record *record, int status, const ws_error *error) {
    if (!ws_is_file_failure(status)) {
        return status;
    }
    ws_record_fail(record, error->message);
    return 0;
}

typedef struct {
    ws_job *job;
    ws_input_step *work;
    ws_input_step *finish;
    void *context;
    ws_record *records;
} input_run;

[[nodiscard]] static int take_step(input_run *run, ws_input_step *step, size_t index,
                                   ws_error *error) {
    ws_record *record = &run->records[index];
    ws_error cause = {};
    const int status = step(run->job, run->context, index, ws_record_top(record), &cause);
    return ws_record_file_failure(record, status, &cause)
               ? ws_fail(error, status, "%s", cause.message)
               : 0;
}

[[nodiscard]] static int work_on_input(void *context, size_t index, ws_error *error) {
    input_run *run = context;
    ws_record_start(&run->records[index], run->job->inputs.items[index].name);
    return take_step(run, run->work, index, error);
}

[[nodiscard]] static int finish_input(void *context, size_t index, ws_error *error) {
    input_run *run = context;
    ws_record *record = &run->records[index];
    if (run->finish && !json_object_get(record->fields, "error")) {
        WS_TRY(take_step(run, run->finish, index, error));
    }
    if (record->fields || record->is_out_of_memory) {
        WS_TRY(ws_job_emit(run->job, record, error));
    }
    return ws_job_flush(run->job, error);
}

int ws_job_each_input(ws_job *job, ws_input_step *work, ws_input_step *finish, void *context,
                      ws_error *error) {
    const size_t count = job->inputs.count;
    input_run run = {job, work, finish, context, calloc(count + 1, sizeof(ws_record))};
    if (!run.records) {
        return ws_fail_memory(error);
    }
    const int status = ws_job_run_tasks(job, count, work_on_input, finish_input, &run, error);
    for (size_t i = 0; i < count; i++) {
        ws_record_free(&run.records[i]);
    }
    free(run.records);
    return status;
}
