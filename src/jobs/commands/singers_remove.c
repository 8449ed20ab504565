#include "jobs/mending.h"
#include "store/singers.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (job->options.recordings.count) {
        return job->arguments.count == 1
                   ? ws_job_mend(job, nullptr, error)
                   : ws_fail(error, WHOSINGS_ERROR_USAGE, "--recording goes with one singer");
    }
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(ws_store_remove_singers(store, job->arguments.items, job->arguments.count, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        ws_record record;
        const ws_object result = ws_record_start(&record, ws_store_path(store));
        ws_put_text(result, "status", "removed");
        ws_put_text(result, "singer", job->arguments.items[i]);
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

const ws_command ws_command_singers_remove = {
    .info = {.name = "singers remove",
             .usage = "NAME...\nNAME --recording X...",
             .summary = "erase singers and their audio, or single recordings",
             .arguments = WHOSINGS_TAKES_WORDS,
             .writes_database = true,
             .may_be_served = true},
    .order = 63,
    .options = WS_WITH(RECORDING),
    .min_argument_count = 1,
    .table = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "status"})},
    .csv = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "id"}, {.key = "source"})},
    .run = run,
};
