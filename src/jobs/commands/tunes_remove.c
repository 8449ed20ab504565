#include "jobs/job.h"
#include "store/tunes.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(ws_store_remove_tunes(store, job->arguments.items, job->arguments.count, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        ws_record record;
        const ws_object result = ws_record_start(&record, ws_store_path(store));
        ws_put_text(result, "status", "removed");
        ws_put_text(result, "tune", job->arguments.items[i]);
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

const ws_command ws_command_tunes_remove = {
    .info = {.name = "tunes remove",
             .usage = "NAME...",
             .summary = "erase tunes, with all their versions",
             .arguments = WHOSINGS_TAKES_WORDS,
             .writes_database = true,
             .may_be_served = true},
    .order = 142,
    .min_argument_count = 1,
    .table = {.columns = WS_COLUMNS({.key = "tune"}, {.key = "status"})},
    .csv = {.columns = WS_COLUMNS({.key = "tune"})},
    .run = run,
};
