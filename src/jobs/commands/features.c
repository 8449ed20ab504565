#include "jobs/analysing.h"
#include "output/npy.h"
#include "output/singer_fields.h"

/* The rows go to a file under --output, or else into the record. */
[[nodiscard]] static int render(ws_job *job, size_t index, ws_analysis *analysis, ws_object result,
                                ws_error *error) {
    const bool is_mfcc = analysis->result.mfcc;
    const whosings_matrix *rows = is_mfcc ? analysis->result.mfcc : analysis->result.embedding;
    ws_put_voice_facts(result, &analysis->result);
    if (!rows->row_count) {
        return 0;
    }
    ws_put_integer(result, "rows", (long long)rows->row_count);
    ws_put_integer(result, "columns", (long long)rows->column_count);
    if (!job->options.output) {
        ws_put_series(result, "values", rows->values, rows->row_count * rows->column_count, 6);
        return 0;
    }
    ws_file file;
    WS_TRY(
        ws_job_create_output(job, index, is_mfcc ? ".mfcc.npy" : ".embedding.npy", &file, error));
    ws_write_npy(file.stream, rows->values, rows->row_count, rows->column_count);
    ws_put_text(result, "output", file.path);
    return ws_file_close(&file, 0, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (!job->options.output && !job->options.json) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "features needs -o DIR, or --json");
    }
    const bool is_mfcc = job->options.kind.items[0] == WS_KIND_MFCC;
    return ws_job_analyse_each(job, is_mfcc ? WHOSINGS_MFCC : WHOSINGS_EMBEDDING, render, nullptr,
                               error);
}

const ws_command ws_command_features = {
    .info =
        {.name = "features",
         .usage = "AUDIO... [--kind embedding|mfcc] -o DIR",
         .summary = "write embeddings or MFCCs as NumPy arrays",
         .details =
             "DIR/<name>.embedding.npy is one row, at unit length. "
             "DIR/<name>.mfcc.npy\nhas a row of 12 for each voiced frame. With --json "
             "and no -o, the rows are printed.\nFor one recording, -o FILE.npy writes that file.",
         .arguments = WHOSINGS_TAKES_AUDIO,
         .may_be_served = true},
    .order = 150,
    .options = WS_WITH(KIND) | WS_WITH(OUTPUT) | WS_WITH(SEPARATION),
    .output_extensions = ".npy",
    .has_one_output_each = true,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 8},
                                    {.key = "rows", .width = 6}, {.key = "output"})},
    .csv = {.columns = WS_COLUMNS({.key = "output"}, {.key = "rows"}, {.key = "columns"},
                                  {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
