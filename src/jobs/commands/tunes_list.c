#include "jobs/job.h"
#include "store/tunes.h"

[[nodiscard]] static int list_tune(void *context, const ws_tune_row *tune, ws_error *error) {
    ws_job *job = context;
    ws_record record;
    const ws_object result = ws_record_start(&record, ws_store_path(job->context.store));
    ws_put_text(result, "tune", tune->name);
    ws_put_text(result, "kind", tune->kind);
    ws_put_integer(result, "note_count", (long long)tune->notes.count);
    ws_put_number(result, "duration_s", tune->notes.items[tune->notes.count - 1].offset_s, 2);
    return ws_job_emit(job, &record, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    return ws_store_each_tune(store, list_tune, job, error);
}

static const ws_column COLUMNS[] = {{.key = "tune"},
                                    {.key = "kind"},
                                    {.key = "note_count"},
                                    {.key = "duration_s", .decimals = 1},
                                    {}};

const ws_command ws_command_tunes_list = {
    .info = {.name = "tunes list",
             .usage = "",
             .summary = "list the tunes, a row for each version",
             .arguments = WHOSINGS_TAKES_NOTHING,
             .may_be_served = true},
    .order = 141,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
