#include "api/context.h"
#include "catalog/enrolment.h"
#include "store/singers.h"

typedef struct {
    ws_store *store;
    ws_separator separator;
    WS_ARRAY(ws_input) inputs;
    WS_ARRAY(ws_enrolment) enrolments;
} batch;

static void free_batch(batch *all) {
    for (size_t i = 0; i < all->enrolments.count; i++) {
        ws_enrolment_free(&all->enrolments.items[i]);
    }
    free(all->enrolments.items);
    free(all->inputs.items);
}

[[nodiscard]] static int listen_to(void *context, size_t index, ws_error *error) {
    const batch *all = context;
    ws_enrolment *enrolment = &all->enrolments.items[index];
    enrolment->input = &all->inputs.items[index];
    WS_TRY(ws_enrolment_listen(&all->separator, enrolment, error));
    return enrolment->excerpt.voice_s > 0
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no voice", enrolment->input->name);
}

[[nodiscard]] static int settle(void *context, size_t index, ws_error *error) {
    const batch *all = context;
    return ws_enrolments_settle(all->store, all->enrolments.items, index + 1, error);
}

int whosings_enroll(whosings *context, const char *singer, const whosings_audio *recordings,
                    size_t count, whosings_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_TRY(ws_api_call_begin(&call, context, nullptr, error));
    WS_TRY(ws_check_singer_name(singer ? singer : "", error));
    if (!count) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "there are no recordings to enrol for \"%s\"",
                       singer);
    }
    ws_catalog catalog;
    WS_SCOPED(free_batch) batch all = {};
    WS_TRY(ws_context_plain_catalog(context, &catalog, error));
    WS_TRY(ws_models_separator(&context->models, context->separation, &all.separator, error));
    WS_TRY(ws_array_append(&all.inputs, nullptr, count, error));
    WS_TRY(ws_array_append(&all.enrolments, nullptr, count, error));
    for (size_t i = 0; i < count; i++) {
        WS_TRY(ws_api_call_input(&call, &recordings[i], &all.inputs.items[i], error));
        all.inputs.items[i].thread_count = ws_thread_share(context->thread_count, count);
    }
    all.store = catalog.store;
    WS_TRY(ws_catalog_run(&catalog, count, listen_to, settle, &all, error));
    ws_context_forget(context);
    ws_enrolment_batch named = {singer, .disputes = WS_REFUSE_DISPUTED};
    const int status = ws_enrolments_commit(all.store, &named, all.enrolments.items, count, error);
    free(named.renamed_to);
    return status;
}
