#include "catalog/listing.h"
#include "jobs/job.h"
#include "output/track_fields.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    if (!ws_store_exists(store)) {
        ws_job_say(job, WHOSINGS_NOTE, "%s does not exist yet; `whosings enroll` makes it",
                   ws_store_path(store));
    }
    WS_SCOPED(ws_results_free) ws_results singers = {};
    WS_TRY(ws_list_singers(store, nullptr, &singers, error));
    for (size_t i = 0; i < singers.list.count; i++) {
        ws_record record;
        ws_put_singer(ws_record_start(&record, ws_store_path(store)), singers.list.items[i]);
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

static const ws_column COLUMNS[] = {
    {.key = "singer"}, {.key = "recording_count"}, {.key = "voice_s", .decimals = 1}, {}};

const ws_command ws_command_singers_list = {
    .info = {.name = "singers list",
             .usage = "",
             .summary = "list the enrolled singers",
             .may_be_served = true},
    .order = 60,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
