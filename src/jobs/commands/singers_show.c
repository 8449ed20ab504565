#include "catalog/listing.h"
#include "jobs/job.h"
#include "output/note_fields.h"
#include "output/track_fields.h"
#include "singer/enrolment_check.h"
#include "store/note_errors.h"
#include "store/singers.h"

[[nodiscard]] static int put_nearest(const ws_singers *singers, const char *name, ws_object result,
                                     ws_error *error) {
    size_t singer = 0;
    const int status = ws_singers_find(singers, name, &singer, error);
    if (status || singers->names.count < 2) {
        ws_put_text(result, "nearest", nullptr);
        return status == WHOSINGS_ERROR_MEMORY ? status : 0;
    }
    const ws_guess nearest = ws_nearest_singer(singers->gallery, singer);
    const ws_object entry = ws_put_object(result, "nearest");
    ws_put_text(entry, "singer", singers->names.items[nearest.singer]);
    ws_put_number(entry, "score", nearest.score.score, 4);
    ws_put_number(entry, "probability", nearest.score.probability, 4);
    return 0;
}

/* A view has one list, so people get the error model as a second table. */
[[nodiscard]] static int print_error_model(ws_job *job, const ws_error_model *model,
                                           ws_error *error) {
    static const ws_column columns[] = {{.key = "note"},
                                        {.key = "rms_error_cents"},
                                        {.key = "count"},
                                        {.key = "midi"},
                                        {.key = "variance", .decimals = 2},
                                        {.key = "variance_in_key", .decimals = 2},
                                        {}};
    static const ws_view view = {.rows = "error_model", .columns = columns};
    WS_TRY(ws_job_flush(job, error));
    WS_SCOPED(ws_renderer_free)
    ws_renderer renderer = {.format = WS_FORMAT_TABLE, .view = &view, .sink = job->renderer.sink};
    WS_SCOPED(ws_record_free) ws_record record = {};
    ws_put_error_model(ws_record_start(&record, ws_store_path(job->context.store)), model);
    ws_sink_text(&renderer.sink,
                 "errors by note, in cents in key, and then as variances in squared semitones:\n");
    WS_TRY(ws_render(&renderer, &record, error));
    return ws_renderer_flush(&renderer, error);
}

[[nodiscard]] static int show_singer(ws_job *job, const whosings_singer *singer, ws_error *error) {
    WS_SCOPED(ws_results_free) ws_results recordings = {};
    WS_TRY(ws_list_recordings(job->context.store, singer->name, &recordings, error));
    ws_error_model model;
    WS_TRY(ws_store_singer_errors(job->context.store, singer->name, &model, error));
    WS_SCOPED(ws_record_free) ws_record record = {};
    const ws_object result = ws_record_start(&record, ws_store_path(job->context.store));
    ws_put_singer(result, singer);
    WS_TRY(put_nearest(&job->context.singers, singer->name, result, error));
    ws_put_error_model(result, &model);
    for (size_t i = 0; i < recordings.list.count; i++) {
        ws_put_recording(ws_add_object(result, "recordings"), recordings.list.items[i]);
    }
    WS_TRY(ws_job_emit(job, &record, error));
    const bool has_model = ws_error_model_tally(&model, WS_LOWEST_NOTE, WS_HIGHEST_NOTE).count > 0;
    return has_model && job->renderer.format == WS_FORMAT_TABLE
               ? print_error_model(job, &model, error)
               : 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    WS_SCOPED(ws_results_free) ws_results singers = {};
    for (size_t i = 0; i < job->arguments.count; i++) {
        WS_TRY(ws_store_require_singer(store, job->arguments.items[i], &(int64_t){}, error));
        WS_TRY(ws_list_singers(store, job->arguments.items[i], &singers, error));
    }
    WS_TRY(ws_context_load_singers(&job->context, error));
    for (size_t i = 0; i < singers.list.count; i++) {
        WS_TRY(show_singer(job, singers.list.items[i], error));
    }
    return 0;
}

const ws_command ws_command_singers_show = {
    .info = {.name = "singers show",
             .usage = "NAME...",
             .summary = "show a singer's recordings and error model, and who sounds nearest",
             .arguments = WHOSINGS_TAKES_WORDS,
             .may_be_served = true},
    .order = 61,
    .min_argument_count = 1,
    .table = {.rows = "recordings",
              .summary = WS_COLUMNS({.key = "singer"}, {.key = "voice_s", .decimals = 1},
                                    {.key = "rms_error_cents", .heading = "error in key, in cents"},
                                    {.key = "nearest.singer", .heading = "sounds nearest"}),
              .columns =
                  WS_COLUMNS({.key = "id"}, {.key = "source"}, {.key = "song"},
                             {.key = "duration_s", .decimals = 1},
                             {.key = "voice_s", .decimals = 1}, {.key = "kept_s", .decimals = 1})},
    .csv = {.rows = "recordings",
            .columns = WS_COLUMNS({.key = "singer"}, {.key = "source"}, {.key = "song"},
                                  {.key = "duration_s"}, {.key = "voice_s"}, {.key = "kept_s"},
                                  {.key = "id"})},
    .run = run,
};
