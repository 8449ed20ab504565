#include "eval/note_accuracy.h"
#include "jobs/judge.h"
#include "jobs/means.h"
#include "jobs/option_table.h"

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

[[nodiscard]] static int measure(void *judge, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    ws_note_rows reference = {};
    ws_performance performance = {};
    ws_note_accuracy found[WS_MATCH_OFFSET + 1] = {};
    int status = read_reference(input, &reference, error);
    status = status ? status : ws_judge_input(judge, input, &performance, error);
    for (ws_note_criterion i = 0; !status && i < countof(found); i++) {
        status = ws_note_compare(&reference, &performance.notes, i, &found[i], error);
    }
    const ws_note_accuracy *usual = &found[WS_MATCH_PITCH];
    *measures =
        (ws_measures){1,
                      {usual->precision, usual->recall, usual->f1, found[WS_MATCH_OFFSET].f1,
                       found[WS_MATCH_ONSET].f1, ws_performance_follows_score(&performance)}};
    ws_performance_free(&performance);
    ws_array_free(&reference);
    return status;
}

static void describe(void *context, ws_object result) {
    const ws_judge *judge = context;
    ws_put_text(result, "clustering",
                ws_option_table[WS_OPTION_CLUSTERING].choice_at(judge->clustering));
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"precision", "recall",       "f1",   "f1_with_offsets",
                                       "onset_f1",  "scored_share", nullptr};
    ws_judge judge;
    ws_means means = {.keys = keys, .measure = measure, .describe = describe, .context = &judge};
    int status = ws_judge_open(&judge, job, error);
    for (size_t i = 0; !status && i < job->options.clustering.count; i++) {
        judge.clustering = job->options.clustering.items[i];
        judge.transcriber.keeps_chroma = ws_clustering_needs_chroma(judge.clustering);
        status = ws_job_means(job, &means, error);
    }
    ws_means_free(job, &means);
    ws_judge_close(&judge);
    return status;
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
