#include "jobs/job.h"
#include "store/singers.h"

static int add_recording(void *context, const ws_recording_row *recording, ws_error *error) {
    (void)error;
    const ws_object item = ws_add_object(*(ws_object *)context, "recordings");
    ws_put_text(item, "source", recording->source);
    ws_put_text(item, "song", recording->song);
    ws_put_number(item, "duration_s", recording->duration_s, 2);
    ws_put_number(item, "voice_s", recording->voice_s, 2);
    ws_put_number(item, "kept_s", recording->kept_s, 2);
    return 0;
}

static int show_singer(void *context, const ws_singer_row *singer, ws_error *error) {
    ws_job *job = context;
    ws_record record;
    ws_object result = ws_record_start(&record, ws_store_path(job->store));
    ws_put_text(result, "singer", singer->name);
    ws_put_integer(result, "recording_count", singer->recording_count);
    ws_put_number(result, "voice_s", singer->voice_s, 2);
    int status = ws_store_each_recording(job->store, singer->id, add_recording, &result, error);
    status = status ? status : ws_job_emit(job, &record, error);
    ws_record_free(&record);
    return status;
}

static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        int64_t id;
        WS_TRY(ws_store_require_singer(store, job->arguments.items[i], &id, error));
        WS_TRY(ws_store_each_singer(store, job->arguments.items[i], show_singer, job, error));
    }
    return 0;
}

const ws_command ws_command_singers_show = {
    .info = {.name = "singers show",
             .usage = "NAME...",
             .summary = "show a singer's recordings",
             .arguments = WHOSINGS_TAKES_WORDS},
    .order = 61,
    .min_argument_count = 1,
    .table = {.rows = "recordings",
              .summary = WS_COLUMNS({.key = "singer"}, {.key = "voice_s", .decimals = 1}),
              .columns = WS_COLUMNS(
                  {.key = "source"}, {.key = "song"}, {.key = "duration_s", .decimals = 1},
                  {.key = "voice_s", .decimals = 1}, {.key = "kept_s", .decimals = 1})},
    .csv = {.rows = "recordings",
            .columns = WS_COLUMNS({.key = "singer"}, {.key = "source"}, {.key = "song"},
                                  {.key = "duration_s"}, {.key = "voice_s"}, {.key = "kept_s"})},
    .run = run,
};
