#include "catalog/listing.h"
#include "jobs/job.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_SCOPED(ws_results_free) ws_results tunes = {};
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(ws_list_tunes(store, &tunes, error));
    for (size_t i = 0; i < tunes.list.count; i++) {
        const whosings_tune *tune = tunes.list.items[i];
        ws_record record;
        const ws_object result = ws_record_start(&record, ws_store_path(store));
        ws_put_text(result, "tune", tune->name);
        ws_put_text(result, "kind", tune->kind);
        ws_put_integer(result, "note_count", (long long)tune->note_count);
        ws_put_number(result, "duration_s", tune->duration_s, 2);
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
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
