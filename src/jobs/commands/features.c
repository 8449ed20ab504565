#include "jobs/listening.h"
#include "output/npy.h"
#include "singer/gmm_methods.h"

/* The rows go to a file under --output, or else into the record. */
[[nodiscard]] static int put_rows(ws_job *job, size_t index, const float *values, size_t row_count,
                                  size_t width, ws_object result, ws_error *error) {
    const bool is_mfcc = job->options.kind.items[0] == WS_KIND_MFCC;
    ws_put_integer(result, "rows", (long long)row_count);
    ws_put_integer(result, "columns", (long long)width);
    if (!job->options.output) {
        ws_floats copy = {};
        WS_TRY(ws_array_append(&copy, values, row_count * width, error));
        ws_put_series(result, "values", &copy, 6);
        return 0;
    }
    ws_file file;
    WS_TRY(
        ws_job_create_output(job, index, is_mfcc ? ".mfcc.npy" : ".embedding.npy", &file, error));
    ws_write_npy(file.stream, values, row_count, width);
    ws_put_text(result, "output", file.path);
    return ws_file_close(&file, 0, error);
}

[[nodiscard]] static int work(ws_job *job, void *listener, size_t index, ws_object result,
                              ws_error *error) {
    ws_features features = {};
    int status =
        ws_listen_for_result(listener, &job->inputs.items[index], &features, result, error);
    if (!status && features.row_count && job->options.kind.items[0] == WS_KIND_MFCC) {
        status = put_rows(job, index, features.values.items, features.row_count, features.width,
                          result, error);
    } else if (!status && features.row_count) {
        const ws_embedding sum = ws_features_sum(&features);
        const ws_embedding unit = ws_embedding_unit(&sum);
        status = put_rows(job, index, unit.values, 1, WS_EMBEDDING_SIZE, result, error);
    }
    ws_features_free(&features);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (!job->options.output && !job->options.json) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "features needs -o DIR, or --json");
    }
    const bool is_mfcc = job->options.kind.items[0] == WS_KIND_MFCC;
    ws_listener listener;
    int status = ws_listener_open(&listener, is_mfcc ? &ws_method_gmm_a : &ws_method_embedding,
                                  ws_separation_at(job->options.separation.items[0]),
                                  job->options.models, error);
    status = status ? status : ws_job_each_input(job, work, nullptr, &listener, error);
    ws_listener_close(&listener);
    return status;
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
         .arguments = WHOSINGS_TAKES_AUDIO},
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
