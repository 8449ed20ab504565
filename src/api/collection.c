#include "api/collection.h"

#include "audio/folder.h"
#include "catalog/indexing.h"
#include "catalog/track_singers.h"
#include "store/singers.h"
#include "tables/manifest.h"

#include <math.h>

int ws_context_find(whosings *context, ws_search search, ws_results *matches, ws_error *error) {
    ws_catalog catalog;
    int64_t singer_id = 0;
    WS_TRY(ws_context_refresh(context, error));
    WS_TRY(ws_context_catalog(context, &catalog, error));
    WS_TRY(search.name ? ws_store_find_singer(catalog.store, search.name, &singer_id, error) : 0);
    if (singer_id) {
        WS_TRY(ws_context_load_singers(context, error));
        search.singers = &context->singers;
    }
    return ws_find(&catalog, &search, matches, error);
}

int ws_context_list_tracks(whosings *context, const char *const *paths, size_t count,
                           double threshold, ws_results *tracks, ws_error *error) {
    ws_catalog catalog;
    WS_TRY(ws_context_refresh(context, error));
    WS_TRY(ws_context_catalog(context, &catalog, error));
    WS_TRY(ws_context_load_singers(context, error));
    return ws_list_tracks(&catalog, &context->singers, paths, count, threshold, tracks, error);
}

[[nodiscard]] static int find(whosings *context, const char *name, const whosings_audio *like,
                              const whosings_request *request, whosings_matches **matches,
                              ws_error *error) {
    *matches = nullptr;
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_results_free) ws_results results = {};
    ws_input input;
    WS_TRY(ws_api_call_begin(&call, context, request, error));
    WS_TRY(like ? ws_api_call_input(&call, like, &input, error) : 0);
    /* The settings' threshold is that of a name, which is another matter. */
    const ws_search search = {name, nullptr, like ? &input : nullptr,
                              call.request.threshold > 0 ? call.threshold : -1, call.request.top};
    WS_TRY(ws_context_find(context, search, &results, error));
    return ws_results_publish(&results, (void *)matches, error);
}

int whosings_find(whosings *context, const char *singer, const whosings_request *request,
                  whosings_matches **matches, whosings_error *error) {
    return find(context, singer ? singer : "", nullptr, request, matches, error);
}

int whosings_find_like(whosings *context, const whosings_audio *recording,
                       const whosings_request *request, whosings_matches **matches,
                       whosings_error *error) {
    return find(context, nullptr, recording ? recording : &(whosings_audio){}, request, matches,
                error);
}

int whosings_find_mistagged(whosings *context, const whosings_request *request,
                            whosings_matches **matches, whosings_error *error) {
    return find(context, nullptr, nullptr, request, matches, error);
}

int whosings_list_tracks(whosings *context, const char *const *paths, size_t count,
                         const whosings_request *request, whosings_tracks **tracks,
                         whosings_error *error) {
    *tracks = nullptr;
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_results_free) ws_results results = {};
    WS_TRY(ws_api_call_begin(&call, context, request, error));
    WS_TRY(ws_context_list_tracks(
        context, paths, count, call.request.threshold > 0 ? call.threshold : -1, &results, error));
    return ws_results_publish(&results, (void *)tracks, error);
}

int whosings_mark_tracks(whosings *context, const char *singer, whosings_mark mark,
                         const int64_t *ids, size_t count, const whosings_request *request,
                         whosings_error *error) {
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_TRY(ws_api_call_begin(&call, context, request, error));
    if ((unsigned)mark > WHOSINGS_DOES_NOT_SING) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%d is not a mark", mark);
    }
    WS_TRY(ws_context_refresh(context, error));
    return ws_mark_tracks(context->store, singer ? singer : "", mark, ids, count,
                          call.request.start_s > 0 ? call.request.start_s : NAN, error);
}

[[nodiscard]] static int gather(const whosings *context, const whosings_indexing *indexing,
                                ws_inputs *inputs, ws_error *error) {
    const ws_input model = {.cancel = context->cancel};
    for (size_t i = 0; i < indexing->path_count; i++) {
        const ws_input labelled = {.name = indexing->paths[i],
                                   .cancel = context->cancel,
                                   .is_from_manifest = indexing->artists || indexing->titles,
                                   .singer = indexing->artists ? indexing->artists[i] : nullptr,
                                   .song = indexing->titles ? indexing->titles[i] : nullptr};
        WS_TRY(ws_inputs_add(inputs, labelled, &labelled, nullptr, error));
    }
    if (indexing->manifest) {
        const ws_input manifest = {.name = indexing->manifest, .cancel = context->cancel};
        WS_TRY(ws_manifest_read(&manifest, &model, inputs, error));
    }
    if (inputs->warning) {
        ws_say(&context->observer, WHOSINGS_WARNING, "%s", inputs->warning);
    }
    for (size_t i = 0; i < inputs->count; i++) {
        inputs->items[i].thread_count = ws_thread_share(context->thread_count, inputs->count);
    }
    return 0;
}

[[nodiscard]] static int keep_entry(void *context, const whosings_index_entry *entry,
                                    ws_error *error) {
    ws_pool *pool = &((ws_results *)context)->pool;
    whosings_track *track =
        entry->track ? ws_pool_copy(pool, entry->track, sizeof *track) : nullptr;
    if (track) {
        track->path = ws_pool_text(pool, track->path);
        track->artist = ws_pool_text(pool, track->artist);
        track->title = ws_pool_text(pool, track->title);
    }
    return ws_results_add(context,
                          ws_pool_item(pool, whosings_index_entry, ws_pool_text(pool, entry->file),
                                       entry->status, track, ws_pool_text(pool, entry->moved_from),
                                       ws_pool_text(pool, entry->message)),
                          error);
}

int whosings_index(whosings *context, const whosings_indexing *indexing,
                   const whosings_request *request, whosings_index_entries **entries,
                   whosings_error *error) {
    if (entries) {
        *entries = nullptr;
    }
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_results_free) ws_results results = {};
    WS_SCOPED(ws_inputs_free) ws_inputs inputs = {};
    ws_catalog catalog;
    WS_TRY(ws_api_call_begin(&call, context, request, error));
    WS_TRY(ws_check_reserved(indexing->reserved, sizeof indexing->reserved, error));
    WS_TRY(gather(context, indexing, &inputs, error));
    WS_TRY(ws_context_refresh(context, error));
    WS_TRY(ws_context_catalog(context, &catalog, error));
    WS_TRY(ws_index(&catalog, indexing, &inputs, keep_entry, &results, error));
    return ws_results_publish(&results, (void *)entries, error);
}
