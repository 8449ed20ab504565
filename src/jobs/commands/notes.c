#include "jobs/judge.h"
#include "notes/midi_write.h"
#include "output/note_fields.h"

[[nodiscard]] static int save(const ws_job *job, size_t index, const ws_performance *performance,
                              ws_error *error) {
    ws_bytes midi = {};
    WS_TRY(ws_job_save_output(job, index, ".mid", &midi,
                              ws_midi_encode(&performance->notes, &midi, error), error));
    return performance->score.count ? ws_job_save_figures(job, index, performance, error) : 0;
}

[[nodiscard]] static int work(ws_job *job, void *judge, size_t index, ws_object result,
                              ws_error *error) {
    const ws_input *input = &job->inputs.items[index];
    ws_performance performance;
    int status = ws_judge_input(judge, input, &performance, error);
    if (!status) {
        ws_put_notes(result, &performance);
        ws_add_warning(result, performance.heard.warning);
        ws_warn_of_mismatch(result, input, &performance);
    }
    if (!status && job->options.output && performance.notes.count) {
        status = save(job, index, &performance, error);
    }
    ws_performance_free(&performance);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_judge judge;
    int status = ws_judge_open(&judge, job, error);
    status = status ? status : ws_job_each_input(job, work, nullptr, &judge, error);
    ws_judge_close(&judge);
    return status;
}

const ws_command ws_command_notes = {
    .info = {.name = "notes",
             .usage = "AUDIO...",
             .summary = "give the sung notes",
             .details =
                 "With -o DIR, also writes DIR/<name>.mid; for one recording, -o FILE.mid writes "
                 "that file. With\na score, the singing is divided as the score is, and -o adds "
                 "figures of the clusters and the\nchroma.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 120,
    .options = WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OUTPUT) | WS_WITH(CLUSTERING),
    .output_extensions = ".mid .midi",
    .has_one_output_each = true,
    .table = {.rows = "notes",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns =
                  WS_COLUMNS({.key = "onset_s", .decimals = 2}, {.key = "offset_s", .decimals = 2},
                             {.key = "midi", .decimals = 2}, {.key = "note"})},
    .csv = {.rows = "notes",
            .columns = WS_COLUMNS({.key = "onset_s"}, {.key = "offset_s"}, {.key = "midi"},
                                  {.key = "note"}, {.key = "bar"}, {.key = "beat"})},
    .run = run,
};
