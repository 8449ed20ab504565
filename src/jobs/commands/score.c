#include "jobs/job.h"
#include "output/score_fields.h"

[[nodiscard]] static int work(ws_job *job, void *transcriber, size_t index, ws_object result,
                              ws_error *error) {
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    WS_TRY(ws_sheet_read_written(transcriber, &job->inputs.items[index], job->options.track, &sheet,
                                 error));
    ws_put_sheet(result, &sheet);
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_transcriber transcriber = {};
    WS_TRY(ws_models_transcriber(&job->context.models, &transcriber, error));
    return ws_job_each_input(job, work, nullptr, &transcriber, error);
}

const ws_command ws_command_score = {
    .info = {.name = "score",
             .usage = "FILE...",
             .summary = "list the lines of a score that one could sing",
             .details = "The likeliest melody comes first, and --track takes any line's choice. "
                        "--csv and --json give\nthe first line's notes.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 135,
    .options = WS_WITH(TRACK),
    .extra_extensions = WS_SCORE_EXTENSIONS,
    .table = {.rows = "lines",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}, {.key = "kind"}),
              .columns = WS_COLUMNS({.key = "choice"}, {.key = "note_count", .heading = "notes"},
                                    {.key = "lowest"}, {.key = "highest"}, {.key = "track"})},
    .csv = {.rows = "notes",
            .columns =
                WS_COLUMNS({.key = "onset_s"}, {.key = "offset_s"}, {.key = "midi"},
                           {.key = "note"}, {.key = "bar"}, {.key = "beat"}, {.key = "lyric"})},
    .run = run,
};
