#include "jobs/analysing.h"

[[nodiscard]] static int render(ws_job *job, size_t, ws_analysis *analysis, ws_object result,
                                ws_error *) {
    const whosings_hum *hum = analysis->result.hum;
    ws_put_text(result, "status", hum->count ? "ok" : "no_voice");
    ws_put_text(result, "tune", hum->tune);
    if (job->renderer.format == WS_FORMAT_TABLE && hum->count) {
        ws_put_text(result, "answer", hum->tune ? hum->tune : "not sure; it may be none of these");
    }
    ws_put_list(result, "candidates");
    for (size_t i = 0; i < hum->count; i++) {
        const whosings_tune_match *match = hum->candidates[i];
        const ws_object item = ws_add_object(result, "candidates");
        ws_put_text(item, "tune", match->tune);
        ws_put_number(item, "score", match->score, 4);
        ws_put_number(item, "probability", match->probability, 4);
        ws_put_number(item, "start_s", match->start_s, 2);
        ws_put_integer(item, "transposition", match->transposition);
    }
    ws_add_warning(result, analysis->result.warning);
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_analyse_each(job, WHOSINGS_HUM, render, nullptr, error);
}

const ws_command ws_command_hum = {
    .info = {.name = "hum",
             .usage = "AUDIO...",
             .summary = "find the tune that is hummed or sung",
             .details = "In any key and tempo, from anywhere in the tune. A pitch CSV works too. "
                        "--singer gives\n--matcher edit that singer's error model.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 150,
    .options =
        WS_WITH(TOP) | WS_WITH(THRESHOLD) | WS_WITH(TUNES) | WS_WITH(SINGER) | WS_WITH(MATCHER),
    .table = {.rows = "candidates",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"},
                                    {.key = "answer", .heading = "tune"}),
              .columns =
                  WS_COLUMNS({.key = "#"}, {.key = "tune"}, {.key = "probability", .decimals = 2},
                             {.key = "score", .decimals = 2}, {.key = "start_s", .decimals = 1},
                             {.key = "transposition"})},
    .csv = {.rows = "candidates",
            .columns =
                WS_COLUMNS({.key = "#", .heading = "rank"}, {.key = "tune"}, {.key = "score"},
                           {.key = "start_s"}, {.key = "transposition"}, {.key = "probability"})},
    .run = run,
};
