#include "api/context.h"

#include "api/choices.h"

#include <math.h>

whosings_settings whosings_default_settings(void) {
    return (whosings_settings){};
}

WS_DEFINE_OWNED(whosings, whosings_close)

[[nodiscard]] static int keep_text(whosings *context, const char *text, const char **kept,
                                   ws_error *error) {
    return text && !(*kept = ws_strings_keep(&context->texts, strdup(text))) ? ws_fail_memory(error)
                                                                             : 0;
}

[[nodiscard]] static int set_up(whosings *context, const whosings_settings *settings,
                                ws_error *error) {
    if (!(settings->threshold <= 1) || settings->thread_count < 0) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "the threshold must be at most 1, and the thread count at least 0");
    }
    size_t method = 0;
    size_t separation = 0;
    WS_TRY(ws_choose("method", ws_method_name, settings->method, &method, error));
    WS_TRY(ws_choose("separation", ws_separation_name, settings->separation, &separation, error));
    context->classifier_method = ws_classifier_at(method);
    context->separation = ws_separation_at(separation);
    context->threshold = settings->threshold;
    context->thread_count = settings->thread_count;
    context->cancel = &context->own_cancel;
    WS_TRY(keep_text(context, settings->database, &context->database, error));
    WS_TRY(keep_text(context, settings->models, &context->models.folder, error));
    ws_extractor extractor;
    WS_TRY(settings->models
               ? ws_models_extractor(&context->models, context->separation, &extractor, error)
               : 0);
    ws_store *store;
    return settings->database ? ws_context_store(context, &store, error) : 0;
}

int whosings_open(const whosings_settings *settings, whosings **result, whosings_error *error) {
    *result = nullptr;
    WS_OWNED(whosings) *context = calloc(1, sizeof *context);
    WS_TRY(context ? set_up(context, settings ? settings : &(whosings_settings){}, error)
                   : ws_fail_memory(error));
    *result = WS_TAKE(context);
    return 0;
}

void ws_context_release(whosings *context) {
    ws_context_forget(context);
    ws_models_close(&context->models);
    ws_store_close(context->store);
    ws_strings_free(&context->texts);
}

void whosings_close(whosings *context) {
    if (context) {
        ws_context_release(context);
        free(context);
    }
}

void whosings_cancel(whosings *context) {
    context->own_cancel = true;
}

int ws_context_store(whosings *context, ws_store **store, ws_error *error) {
    WS_TRY(context->store
               ? 0
               : ws_store_open(context->database, context->cancel, &context->store, error));
    *store = context->store;
    return 0;
}

int ws_context_plain_catalog(whosings *context, ws_catalog *catalog, ws_error *error) {
    *catalog =
        (ws_catalog){.thread_count = context->thread_count, context->cancel, context->observer};
    return ws_context_store(context, &catalog->store, error);
}

int ws_context_catalog(whosings *context, ws_catalog *catalog, ws_error *error) {
    WS_TRY(ws_context_plain_catalog(context, catalog, error));
    return ws_models_extractor(&context->models, context->separation, &catalog->extractor, error);
}

void ws_context_forget(whosings *context) {
    ws_singers_free(&context->singers);
    ws_classifier_close(&context->classifier);
    ws_tune_finder_close(&context->tunes);
}

int ws_context_refresh(whosings *context, ws_error *error) {
    ws_store *store;
    WS_TRY(ws_context_store(context, &store, error));
    const bool did_exist = ws_store_exists(store);
    int64_t version = 0;
    WS_TRY(ws_store_begin_read(store, error));
    WS_TRY(ws_store_end(store, ws_store_data_version(store, &version, error), error));
    if (!did_exist || version != context->data_version) {
        ws_context_forget(context);
    }
    context->data_version = version;
    return 0;
}

int ws_context_load_singers(whosings *context, ws_error *error) {
    if (context->singers.gallery) {
        return 0;
    }
    ws_catalog catalog;
    WS_TRY(ws_context_catalog(context, &catalog, error));
    const int status = ws_singers_load(&context->singers, &catalog, error);
    if (status) {
        ws_singers_free(&context->singers);
    }
    return status;
}

int ws_context_load_classifier(whosings *context, ws_error *error) {
    if (context->classifier.method) {
        return 0;
    }
    ws_catalog catalog;
    WS_TRY(ws_context_plain_catalog(context, &catalog, error));
    const int status = ws_classifier_open(&context->classifier, context->classifier_method,
                                          context->separation, &context->models, &catalog, error);
    if (status) {
        ws_classifier_close(&context->classifier);
    }
    return status;
}

int ws_check_reserved(const uint64_t *reserved, size_t size, ws_error *error) {
    for (size_t i = 0; i < size / sizeof *reserved; i++) {
        if (reserved[i]) {
            return ws_fail(
                error, WHOSINGS_ERROR_USAGE,
                "the request was not zeroed, or needs a newer whosings than " WS_VERSION);
        }
    }
    return 0;
}

[[nodiscard]] static int check_request(const whosings_request *request, ws_error *error) {
    WS_TRY(ws_check_reserved(request->reserved, sizeof request->reserved, error));
    if (!(request->threshold <= 1)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "the threshold must be at most 1");
    }
    if (!(request->start_s >= 0 && request->start_s <= WS_MAX_HOURS * 3600) ||
        !(request->end_s == 0 || request->end_s > request->start_s)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "the start must be from 0 to %d s, and the end after it",
                       WS_MAX_HOURS * 3600);
    }
    return request->channel < 0 || request->channel > WS_MAX_CHANNELS
               ? ws_fail(error, WHOSINGS_ERROR_USAGE, "channels count from 1 to %d",
                         WS_MAX_CHANNELS)
               : 0;
}

int ws_api_call_begin(ws_api_call *call, whosings *context, const whosings_request *request,
                      ws_error *error) {
    *call = (ws_api_call){context, .request = request ? *request : (whosings_request){}};
    const double given = call->request.threshold > 0 ? call->request.threshold : context->threshold;
    call->threshold = given > WHOSINGS_NO_THRESHOLD ? given : (given > 0 ? 0 : -1);
    context->observer =
        (ws_observer){call->request.context, call->request.message, call->request.progress};
    WS_TRY(ws_check_cancel(context->cancel, error));
    return check_request(&call->request, error);
}

void ws_api_call_end(ws_api_call *call) {
    if (call->context) {
        call->context->observer = (ws_observer){};
        call->context->own_cancel = false;
    }
}

int ws_api_call_input(const ws_api_call *call, const whosings_audio *audio, ws_input *input,
                      ws_error *error) {
    WS_TRY(ws_input_from_audio(audio, input, error));
    input->part = (ws_part){call->request.start_s, call->request.end_s, call->request.channel};
    input->cancel = call->context->cancel;
    input->thread_count = ws_thread_count(call->context->thread_count);
    return 0;
}
