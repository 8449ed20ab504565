#include "jobs/analysing.h"
#include "output/singer_fields.h"

[[nodiscard]] static int render(ws_job *, size_t, ws_analysis *analysis, ws_object result,
                                ws_error *) {
    ws_put_identity(result, analysis->result.identity);
    ws_add_warning(result, analysis->result.warning);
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
    if (job->options.top && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &CANDIDATES_TABLE;
    }
    return ws_job_analyse_each(job, WHOSINGS_IDENTITY, render, explain, error);
}

const ws_command ws_command_identify = {
    .info = {.name = "identify",
             .usage = "AUDIO...",
             .summary = "tell which enrolled singer sings",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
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
