#include "jobs/tunes.h"

#include <math.h>

constexpr int DEFAULT_TOP = 10;

[[nodiscard]] static int work(ws_job *job, void *context, size_t index, ws_object result,
                              ws_error *error) {
    const ws_tune_finder *finder = context;
    ws_transcription heard = {};
    ws_tune_matches matches = {};
    const size_t top = job->options.top ? (size_t)job->options.top : DEFAULT_TOP;
    const int status =
        ws_tune_finder_search(finder, &job->inputs.items[index], top, &heard, &matches, error);
    ws_put_text(result, "status", matches.count ? "ok" : "no_voice");
    ws_put_list(result, "candidates");
    for (size_t i = 0; i < matches.count; i++) {
        const ws_tune_match *match = &matches.items[i];
        const ws_object item = ws_add_object(result, "candidates");
        ws_put_text(item, "tune", finder->index.names.items[match->tune]);
        ws_put_number(item, "score", match->score, 4);
        ws_put_number(item, "start_s", match->start_s, 2);
        ws_put_integer(item, "transposition", lrintf(match->transposition));
    }
    ws_add_warning(result, heard.warning);
    ws_transcription_free(&heard);
    ws_array_free(&matches);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_tune_finder finder = {};
    ws_inputs files = {};
    int status = ws_tune_finder_open(&finder, job, &files, error);
    status = status ? status
                    : ws_tune_index_prepare(&finder.index, job->options.matcher.items[0], error);
    status = status ? status : ws_job_each_input(job, work, nullptr, &finder, error);
    ws_inputs_free(&files);
    ws_tune_finder_close(&finder);
    return status;
}

const ws_command ws_command_hum = {
    .info = {.name = "hum",
             .usage = "AUDIO...",
             .summary = "find the tune that is hummed or sung",
             .details = "In any key and tempo, from anywhere in the tune. A pitch CSV works too. "
                        "--singer gives\n--matcher edit that singer's error model.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 150,
    .options = WS_WITH(TOP) | WS_WITH(TUNES) | WS_WITH(SINGER) | WS_WITH(MATCHER),
    .table = {.rows = "candidates",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns = WS_COLUMNS({.key = "#"}, {.key = "tune"}, {.key = "score", .decimals = 2},
                                    {.key = "start_s", .decimals = 1}, {.key = "transposition"})},
    .csv = {.rows = "candidates",
            .columns = WS_COLUMNS({.key = "#", .heading = "rank"}, {.key = "tune"},
                                  {.key = "score"}, {.key = "start_s"}, {.key = "transposition"})},
    .run = run,
};
