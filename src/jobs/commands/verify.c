#include "jobs/analysing.h"
#include "output/singer_fields.h"

[[nodiscard]] static int render(ws_job *, size_t, ws_analysis *analysis, ws_object result,
                                ws_error *) {
    const whosings_verification *found = analysis->result.verification;
    ws_put_text(result, "status", found->is_match ? "match" : "no_match");
    ws_put_text(result, "singer", found->singer);
    ws_put_voice_facts(result, &analysis->result);
    ws_put_number(result, "score", found->score, 4);
    ws_put_number(result, "probability", found->probability, 4);
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_analyse_each(job, WHOSINGS_VERIFICATION, render, nullptr, error);
}

const ws_command ws_command_verify = {
    .info = {.name = "verify",
             .usage = "--singer NAME AUDIO...",
             .summary = "tell whether this singer sings",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 21,
    .options = WS_WITH(SINGER) | WS_WITH(THRESHOLD),
    .required_options = WS_WITH(SINGER),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 8},
                                    {.key = "probability", .decimals = 2}, {.key = "singer"})},
    .csv = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "score"}, {.key = "probability"},
                                  {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
