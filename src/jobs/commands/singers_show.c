#include "jobs/job.h"
#include "output/note_fields.h"
#include "singer/enrolment_check.h"
#include "store/note_errors.h"
#include "store/singers.h"

[[nodiscard]] static int add_recording(void *context, const ws_recording_row *recording,
                                       ws_error *) {
    const ws_object item = ws_add_object(*(ws_object *)context, "recordings");
    ws_put_text(item, "source", recording->source);
    ws_put_text(item, "song", recording->song);
    ws_put_number(item, "duration_s", recording->duration_s, 2);
    ws_put_number(item, "voice_s", recording->voice_s, 2);
    ws_put_number(item, "kept_s", recording->kept_s, 2);
    return 0;
}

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
    ws_renderer renderer = {.format = WS_FORMAT_TABLE, .view = &view, .sink = job->renderer.sink};
    ws_record record;
    ws_put_error_model(ws_record_start(&record, ws_store_path(job->context.store)), model);
    ws_sink_text(&renderer.sink,
                 "errors by note, in cents in key, and then as variances in squared semitones:\n");
    int status = ws_render(&renderer, &record, error);
    status = status ? status : ws_renderer_flush(&renderer, error);
    ws_renderer_free(&renderer);
    ws_record_free(&record);
    return status;
}

[[nodiscard]] static int show_singer(void *context, const ws_singer_row *singer, ws_error *error) {
    ws_job *job = context;
    ws_error_model model;
    WS_TRY(ws_store_singer_errors(job->context.store, singer->name, &model, error));
    WS_SCOPED(ws_record_free) ws_record record = {};
    ws_object result = ws_record_start(&record, ws_store_path(job->context.store));
    ws_put_text(result, "singer", singer->name);
    ws_put_integer(result, "recording_count", singer->recording_count);
    ws_put_number(result, "voice_s", singer->voice_s, 2);
    WS_TRY(put_nearest(&job->context.singers, singer->name, result, error));
    ws_put_error_model(result, &model);
    WS_TRY(ws_store_each_recording(job->context.store, singer->id, add_recording, &result, error));
    WS_TRY(ws_job_emit(job, &record, error));
    const bool has_model = ws_error_model_tally(&model, WS_LOWEST_NOTE, WS_HIGHEST_NOTE).count > 0;
    return has_model && job->renderer.format == WS_FORMAT_TABLE
               ? print_error_model(job, &model, error)
               : 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        int64_t id;
        WS_TRY(ws_store_require_singer(store, job->arguments.items[i], &id, error));
    }
    WS_TRY(ws_context_load_singers(&job->context, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        WS_TRY(ws_store_each_singer(store, job->arguments.items[i], show_singer, job, error));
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
              .columns = WS_COLUMNS(
                  {.key = "source"}, {.key = "song"}, {.key = "duration_s", .decimals = 1},
                  {.key = "voice_s", .decimals = 1}, {.key = "kept_s", .decimals = 1})},
    .csv = {.rows = "recordings",
            .columns = WS_COLUMNS({.key = "singer"}, {.key = "source"}, {.key = "song"},
                                  {.key = "duration_s"}, {.key = "voice_s"}, {.key = "kept_s"})},
    .run = run,
};
