#include "jobs/job.h"
#include "store/singers.h"

[[nodiscard]] static int emit_singer(void *context, const ws_singer_row *singer, ws_error *error) {
    ws_job *job = context;
    ws_record record;
    const ws_object result = ws_record_start(&record, ws_store_path(job->context.store));
    ws_put_text(result, "singer", singer->name);
    ws_put_integer(result, "recording_count", singer->recording_count);
    ws_put_number(result, "voice_s", singer->voice_s, 2);
    return ws_job_emit(job, &record, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    if (!ws_store_exists(store)) {
        ws_job_say(job, WHOSINGS_NOTE, "%s does not exist yet; `whosings enroll` makes it",
                   ws_store_path(store));
    }
    return ws_store_each_singer(store, nullptr, emit_singer, job, error);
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
