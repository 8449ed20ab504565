/* The public calls that list and change the enrolled singers and the tunes. */
#include "store/singers.h"
#include "api/context.h"
#include "catalog/listing.h"
#include "catalog/mending.h"
#include "store/tunes.h"

/* For a call that needs no extractor. It forgets what a change would make stale. */
[[nodiscard]] static int begin(ws_api_call *call, whosings *context, bool changes,
                               ws_catalog *catalog, ws_error *error) {
    WS_TRY(ws_api_call_begin(call, context, nullptr, error));
    WS_TRY(ws_context_refresh(context, error));
    if (changes) {
        ws_context_forget(context);
    }
    return ws_context_plain_catalog(context, catalog, error);
}

typedef int lister(ws_store *store, const char *name, ws_results *results, ws_error *error);

[[nodiscard]] static int list(whosings *context, lister *fill, const char *name, void *result,
                              ws_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_results_free) ws_results results = {};
    ws_catalog catalog;
    WS_TRY(begin(&call, context, false, &catalog, error));
    WS_TRY(fill(catalog.store, name, &results, error));
    return ws_results_publish(&results, result, error);
}

int whosings_list_singers(whosings *context, whosings_singers **singers, whosings_error *error) {
    *singers = nullptr;
    return list(context, ws_list_singers, nullptr, (void *)singers, error);
}

int whosings_list_recordings(whosings *context, const char *singer,
                             whosings_recordings **recordings, whosings_error *error) {
    *recordings = nullptr;
    return list(context, ws_list_recordings, singer ? singer : "", (void *)recordings, error);
}

[[nodiscard]] static int list_tunes(ws_store *store, const char *, ws_results *results,
                                    ws_error *error) {
    return ws_list_tunes(store, results, error);
}

int whosings_list_tunes(whosings *context, whosings_tunes **tunes, whosings_error *error) {
    *tunes = nullptr;
    return list(context, list_tunes, nullptr, (void *)tunes, error);
}

int whosings_rename_singer(whosings *context, const char *singer, const char *new_name,
                           whosings_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    ws_catalog catalog;
    WS_TRY(begin(&call, context, true, &catalog, error));
    return ws_store_rename_singer(catalog.store, singer ? singer : "", new_name ? new_name : "",
                                  error);
}

[[nodiscard]] static int fail_empty(const char *what, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_USAGE, "there are no %s to remove", what);
}

typedef int remover(ws_store *store, const char *const *names, size_t count, ws_error *error);

[[nodiscard]] static int remove_named(whosings *context, remover *remove, const char *const *names,
                                      size_t count, ws_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    ws_catalog catalog;
    WS_TRY(begin(&call, context, true, &catalog, error));
    return count ? remove(catalog.store, names, count, error) : fail_empty("names", error);
}

int whosings_remove_singers(whosings *context, const char *const *singers, size_t count,
                            whosings_error *error) {
    return remove_named(context, ws_store_remove_singers, singers, count, error);
}

int whosings_remove_tunes(whosings *context, const char *const *names, size_t count,
                          whosings_error *error) {
    return remove_named(context, ws_store_remove_tunes, names, count, error);
}

[[nodiscard]] static int mend(whosings *context, const ws_mending *mending, ws_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_results_free) ws_results mended = {};
    ws_catalog catalog;
    WS_TRY(begin(&call, context, true, &catalog, error));
    return ws_mend(&catalog, &context->models, mending, &mended, error);
}

int whosings_remove_recordings(whosings *context, const char *singer, const char *const *recordings,
                               size_t count, whosings_error *error) {
    return count ? mend(context, &(ws_mending){singer ? singer : "", recordings, .count = count},
                        error)
                 : fail_empty("recordings", error);
}

int whosings_move_recordings(whosings *context, const char *singer, const char *new_singer,
                             const char *const *recordings, size_t count, whosings_error *error) {
    return mend(
        context,
        &(ws_mending){singer ? singer : "", recordings, count, new_singer ? new_singer : ""},
        error);
}
