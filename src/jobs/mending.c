#include "jobs/mending.h"

#include "catalog/mending.h"
#include "output/track_fields.h"

static const ws_view TABLE = {
    .columns = WS_COLUMNS({.key = "id"}, {.key = "status"}, {.key = "singer"}, {.key = "source"})};

int ws_job_mend(ws_job *job, const char *new_singer, ws_error *error) {
    job->renderer.view = job->renderer.format == WS_FORMAT_TABLE ? &TABLE : job->renderer.view;
    const ws_mending mending = {job->arguments.items[0], job->options.recordings.items,
                                job->options.recordings.count, new_singer};
    ws_catalog catalog;
    WS_SCOPED(ws_results_free) ws_results mended = {};
    WS_TRY(ws_context_plain_catalog(&job->context, &catalog, error));
    WS_TRY(ws_mend(&catalog, &job->context.models, &mending, &mended, error));
    for (size_t i = 0; i < mended.list.count; i++) {
        ws_record record;
        const ws_object result = ws_record_start(&record, ws_store_path(catalog.store));
        ws_put_text(result, "status", new_singer ? "moved" : "removed");
        ws_put_text(result, "singer", new_singer ? new_singer : mending.singer);
        ws_put_recording(result, mended.list.items[i]);
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}
