#include "jobs/analysing.h"
#include "output/note_fields.h"

[[nodiscard]] static int render(ws_job *job, size_t index, ws_analysis *analysis, ws_object result,
                                ws_error *error) {
    const whosings_notes *notes = analysis->result.notes;
    ws_put_notes(result, notes);
    ws_add_warning(result, analysis->result.warning);
    ws_warn_of_mismatch(result, &job->inputs.items[index], notes);
    if (job->printed && !notes->count) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no sung notes",
                       job->inputs.items[index].name);
    }
    if (!job->options.output || !notes->count) {
        return 0;
    }
    ws_bytes midi = {};
    WS_TRY(ws_job_save_output(
        job, index, ".mid", &midi,
        ws_array_append(&midi, notes->midi_file, notes->midi_file_size, error), error));
    return notes->has_score && !job->printed
               ? ws_job_save_figures(job, index, &analysis->performance, error)
               : 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_analyse_each(job, WHOSINGS_NOTES, render, nullptr, error);
}

const ws_command ws_command_notes = {
    .info = {.name = "notes",
             .usage = "AUDIO...",
             .summary = "give the sung notes",
             .details =
                 "With -o DIR, also writes DIR/<name>.mid; for one recording, -o FILE.mid writes "
                 "that file, and\n-o - prints it. With a score, the singing is divided as the "
                 "score is, and -o adds "
                 "figures of the\nclusters and the chroma.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 120,
    .options = WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OUTPUT) | WS_WITH(CLUSTERING),
    .output_extensions = ".mid .midi",
    .may_print_file = true,
    .has_one_output_each = true,
    .table = {.rows = "notes",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns =
                  WS_COLUMNS({.key = "onset_s", .decimals = 2}, {.key = "offset_s", .decimals = 2},
                             {.key = "midi", .decimals = 2}, {.key = "note"})},
    .csv = {.rows = "notes",
            .columns =
                WS_COLUMNS({.key = "onset_s"}, {.key = "offset_s"}, {.key = "midi"},
                           {.key = "note"}, {.key = "bar"}, {.key = "beat"}, {.key = "lyric"})},
    .run = run,
};
