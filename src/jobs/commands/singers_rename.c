#include "jobs/job.h"
#include "store/singers.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const char *old_name = job->arguments.items[0];
    const char *new_name = job->arguments.items[1];
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(ws_store_rename_singer(store, old_name, new_name, error));

    ws_record record;
    const ws_object result = ws_record_start(&record, ws_store_path(store));
    ws_put_text(result, "status", "renamed");
    ws_put_text(result, "old_name", old_name);
    ws_put_text(result, "singer", new_name);
    return ws_job_emit(job, &record, error);
}

const ws_command ws_command_singers_rename = {
    .info = {.name = "singers rename",
             .usage = "OLD NEW",
             .summary = "change a singer's name",
             .arguments = WHOSINGS_TAKES_WORDS,
             .writes_database = true,
             .may_be_served = true},
    .order = 62,
    .min_argument_count = 2,
    .max_argument_count = 2,
    .table = {.columns = WS_COLUMNS({.key = "old_name"}, {.key = "status"}, {.key = "singer"})},
    .csv = {.columns = WS_COLUMNS({.key = "old_name"}, {.key = "singer"})},
    .run = run,
};
