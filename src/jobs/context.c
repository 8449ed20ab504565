/* The typed API: open, enrol, identify. */
#include "base/parallel.h"
#include "jobs/enrolment.h"
#include "jobs/gallery.h"
#include "jobs/options.h"
#include "store/recordings.h"
#include "store/singers.h"

struct whosings {
    const ws_method *method;
    double threshold;
    int thread_count;
    ws_listener listener;
    ws_store *store;
    ws_gallery gallery;
    int64_t gallery_version; /* of the database, when the gallery was opened */
};

whosings_settings whosings_default_settings(void) {
    return (whosings_settings){.threshold = -1};
}

[[nodiscard]] static int open_parts(whosings *context, const whosings_settings *settings,
                                    ws_error *error) {
    if (!(settings->threshold <= 1) || settings->thread_count < 0) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "the threshold must be at most 1, and the thread count at least 0");
    }
    ws_options options = ws_default_options();
    if (settings->method) {
        WS_TRY(ws_option_parse(&options, WS_OPTION_METHOD, settings->method, false, error));
    }
    if (settings->separation) {
        WS_TRY(ws_option_parse(&options, WS_OPTION_SEPARATION, settings->separation, false, error));
    }
    context->method = ws_method_at(options.method.items[0]);
    context->threshold = settings->threshold;
    context->thread_count = settings->thread_count;
    WS_TRY(ws_listener_open(&context->listener, context->method,
                            ws_separation_at(options.separation.items[0]), settings->models,
                            error));
    return ws_store_open(settings->database, nullptr, &context->store, error);
}

int whosings_open(const whosings_settings *settings, whosings **result, whosings_error *error) {
    *result = nullptr;
    whosings *context = calloc(1, sizeof *context);
    if (!context) {
        return ws_fail_memory(error);
    }
    const whosings_settings defaults = whosings_default_settings();
    const int status = open_parts(context, settings ? settings : &defaults, error);
    if (status) {
        whosings_close(context);
        return status;
    }
    *result = context;
    return 0;
}

void whosings_close(whosings *context) {
    if (context) {
        ws_gallery_close(&context->gallery);
        ws_listener_close(&context->listener);
        ws_store_close(context->store);
        free(context);
    }
}

typedef struct {
    const ws_listener *listener;
    const whosings_audio *recordings;
    ws_input *inputs;
    ws_enrolment *enrolments;
    int thread_share;
} batch;

[[nodiscard]] static int listen_to(void *context, size_t index, ws_error *error) {
    const batch *all = context;
    ws_enrolment *enrolment = &all->enrolments[index];
    WS_TRY(ws_input_from_audio(&all->recordings[index], &all->inputs[index], error));
    all->inputs[index].thread_count = all->thread_share;
    enrolment->input = &all->inputs[index];
    WS_TRY(ws_enrolment_listen(all->listener, enrolment, error));
    return enrolment->excerpt.voice_s > 0
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no voice", enrolment->input->name);
}

[[nodiscard]] static int thin(void *context, size_t index, ws_error *) {
    ws_enrolments_thin(((const batch *)context)->enrolments, index + 1);
    return 0;
}

int whosings_enroll(whosings *context, const char *singer, const whosings_audio *recordings,
                    size_t count, whosings_error *error) {
    WS_TRY(ws_check_singer_name(singer ? singer : "", error));
    batch all = {&context->listener, recordings, calloc(count + 1, sizeof(ws_input)),
                 calloc(count + 1, sizeof(ws_enrolment)),
                 ws_thread_share(context->thread_count, count)};
    const ws_tasks tasks = {count, context->thread_count, nullptr,
                            &all,  .work = listen_to,     .finish = thin};
    int status = all.inputs && all.enrolments ? ws_run_tasks(&tasks, error) : ws_fail_memory(error);
    if (!status) {
        ws_gallery_close(&context->gallery);
        status = ws_enrolments_commit(context->store, singer, all.enrolments, count, error);
    }
    for (size_t i = 0; all.enrolments && i < count; i++) {
        ws_enrolment_free(&all.enrolments[i]);
    }
    free(all.enrolments);
    free(all.inputs);
    return status;
}

[[nodiscard]] static int refresh_gallery(whosings *context, ws_error *error) {
    int64_t version;
    WS_TRY(ws_store_data_version(context->store, &version, error));
    if (context->gallery.method && version == context->gallery_version) {
        return 0;
    }
    ws_gallery_close(&context->gallery);
    context->gallery_version = version;
    const int status = ws_gallery_open(&context->gallery, context->store, context->method,
                                       &context->listener, context->thread_count, nullptr, error);
    if (status) {
        ws_gallery_close(&context->gallery);
    }
    return status;
}

int whosings_identify(whosings *context, const whosings_audio *recording,
                      whosings_identity **identity, whosings_error *error) {
    *identity = nullptr;
    ws_input input;
    WS_TRY(ws_input_from_audio(recording, &input, error));
    input.thread_count = ws_thread_count(context->thread_count);
    WS_TRY(refresh_gallery(context, error));
    return ws_gallery_identify(&context->gallery, &input, context->threshold, SIZE_MAX, identity,
                               error);
}
