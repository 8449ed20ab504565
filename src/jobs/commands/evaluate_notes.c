#include "api/choices.h"
#include "eval/note_accuracy.h"
#include "jobs/analysing.h"
#include "jobs/evaluation/clip_averages.h"

#include <stdcountof.h>

[[nodiscard]] static int read_reference(const ws_input *input, ws_note_rows *rows,
                                        ws_error *error) {
    if (!input->notes) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no note file in the manifest",
                       input->name);
    }
    WS_TRY(ws_note_file_read(&(ws_input){.name = input->notes}, rows, error));
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double onset_s = rows->items[i].onset_s;
        if (onset_s >= input->part.start_s &&
            (input->part.end_s == 0 || onset_s < input->part.end_s)) {
            rows->items[kept++] = rows->items[i];
        }
    }
    rows->count = kept;
    return 0;
}

[[nodiscard]] static int measure(void *analyser, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    WS_FREED ws_note_rows reference = {};
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(read_reference(input, &reference, error));
    WS_TRY(ws_analyse(analyser, input, nullptr, &analysis, error));
    ws_note_accuracy found[WS_MATCH_OFFSET + 1] = {};
    for (ws_note_criterion i = 0; i < countof(found); i++) {
        WS_TRY(ws_note_compare(&reference, &analysis.performance.notes, i, &found[i], error));
    }
    const ws_note_accuracy *usual = &found[WS_MATCH_PITCH];
    *measures = (ws_measures){1,
                              {usual->precision, usual->recall, usual->f1,
                               found[WS_MATCH_OFFSET].f1, found[WS_MATCH_ONSET].f1,
                               ws_performance_follows_score(&analysis.performance)}};
    return 0;
}

static void describe(void *context, ws_object result) {
    const ws_analyser *analyser = context;
    ws_put_text(result, "clustering", ws_clustering_name(analyser->query.marking.clustering));
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"precision", "recall",       "f1",   "f1_with_offsets",
                                       "onset_f1",  "scored_share", nullptr};
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    WS_SCOPED(ws_clip_averages_free)
    ws_clip_averages means = {
        .keys = keys, .measure = measure, .describe = describe, .context = &analyser};
    ws_query query = ws_job_query(job, WHOSINGS_NOTES);
    for (size_t i = 0; i < job->options.clustering.count; i++) {
        query.marking.clustering = (ws_clustering)job->options.clustering.items[i];
        ws_analyser_close(&analyser);
        WS_TRY(ws_job_open_query(job, &query, &analyser, error));
        WS_TRY(ws_job_average_clips(job, &means, error));
    }
    return 0;
}

static const ws_column COLUMNS[] = {{.key = "clustering", .width = 14},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "clip_count", .heading = "clips"},
                                    {.key = "scored_share", .heading = "scored", .decimals = 2},
                                    {.key = "precision", .decimals = 3},
                                    {.key = "recall", .decimals = 3},
                                    {.key = "f1", .decimals = 3},
                                    {.key = "f1_with_offsets", .decimals = 3},
                                    {.key = "onset_f1", .decimals = 3},
                                    {}};

const ws_command ws_command_evaluate_notes = {
    .info = {.name = "evaluate notes",
             .usage = "MANIFEST.csv",
             .summary = "measure the notes against note files",
             .details =
                 "Prints mir_eval's measures of what `notes` prints, as means over clips. f1 "
                 "counts onset and\npitch. A row with a score is transcribed with it.",
             .arguments = WHOSINGS_TAKES_MANIFEST,
             .is_research = true},
    .order = 203,
    .options = WS_WITH(SAR) | WS_WITH(CLUSTERING) | WS_WITH(TRACK),
    .takes_lists = true,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
