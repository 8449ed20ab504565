#include "jobs/singer_fields.h"
#include "singer/svm_error.h"

#include <string.h>

[[nodiscard]] static int identify(ws_job *job, void *gallery, size_t index, ws_object result,
                                  ws_error *error) {
    whosings_identity *identity;
    ws_input input = job->inputs.items[index];
    input.score = job->options.score.name ? job->options.score.name : input.score;
    WS_TRY(ws_gallery_identify(
        gallery, &input, job->options.threshold,
        job->options.top ? (size_t)job->options.top : WS_USUAL_CANDIDATE_COUNT, &identity, error));
    ws_put_identity(result, identity);
    whosings_identity_free(identity);
    return 0;
}

[[nodiscard]] static int explain(ws_job *job, void *, size_t index, ws_object result, ws_error *) {
    if (strcmp(ws_get_text(result, "status"), "no_voice") == 0) {
        ws_job_say(job, WHOSINGS_NOTE, "%s has no voice", job->inputs.items[index].name);
    }
    return 0;
}

static const ws_view CANDIDATES_TABLE = {
    .rows = "candidates",
    .columns = (const ws_column[]){{.key = "file"},
                                   {.key = "status", .width = 10},
                                   {.key = "#", .heading = "rank"},
                                   {.key = "probability", .decimals = 2},
                                   {.key = "score", .decimals = 3, .width = 8},
                                   {.key = "singer"},
                                   {}}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const ws_input *score = &job->options.score;
    if (score->name && (score->kind != WS_INPUT_PATH ||
                        ws_method_at(job->options.method.items[0]) != &ws_method_svm_error)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "identify takes --score only with --method svm-error, and only as a path");
    }
    if (job->options.top && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &CANDIDATES_TABLE;
    }
    return ws_job_with_gallery(job, identify, explain, error);
}

const ws_command ws_command_identify = {
    .info = {.name = "identify",
             .usage = "AUDIO...",
             .summary = "tell which enrolled singer sings",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 20,
    .options =
        WS_WITH(TOP) | WS_WITH(THRESHOLD) | WS_WITH(METHOD) | WS_WITH(SEPARATION) | WS_WITH(SCORE),
    .table = {.columns = WS_COLUMNS(
                  {.key = "file"}, {.key = "status", .width = 10},
                  {.key = "voice_s", .decimals = 1},
                  {.key = "candidates.probability", .heading = "probability", .decimals = 2},
                  {.key = "singers", .heading = "singer"})},
    .csv = {.rows = "candidates",
            .columns =
                WS_COLUMNS({.key = "#", .heading = "rank"}, {.key = "singer"}, {.key = "score"},
                           {.key = "probability"}, {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
