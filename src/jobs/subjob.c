#include "jobs/subjob.h"

#include <jansson.h>

static int collect(void *text, const char *bytes, size_t size) {
    return ws_array_append((ws_bytes *)text, bytes, size, NULL);
}

static int parse(const ws_bytes *text, json_t **answer, ws_error *error) {
    *answer = json_loadb((const char *)text->items, text->count, 0, NULL);
    if (!*answer) {
        return ws_fail_memory(error);
    }
    const char *failure = json_string_value(json_object_get(*answer, "error"));
    return failure ? ws_fail(error, WHOSINGS_ERROR_INPUT, "%s", failure) : 0;
}

int ws_run_subjob(const char *command, const ws_options *options, const ws_input *input,
                  json_t **answer, ws_error *error) {
    *answer = NULL;
    ws_job *job = NULL;
    WS_TRY(whosings_job_new(command, &job, error));
    ws_bytes text = {0};
    job->options = *options;
    job->renderer =
        (ws_renderer){.format = WS_FORMAT_JSON, .sink = {.write = collect, .context = &text}};
    int status = ws_array_push(&job->inputs, *input, error);
    status = status ? status : job->command->run(job, error);
    status = status ? status : parse(&text, answer, error);
    whosings_job_free(job);
    free(text.items);
    return status;
}
