#include "catalog/listing.h"

#include "catalog/recognition.h"
#include "store/singers.h"
#include "store/tunes.h"

[[nodiscard]] static int add_singer(void *context, const ws_singer_row *row, ws_error *error) {
    ws_pool *pool = &((ws_results *)context)->pool;
    return ws_results_add(context,
                          ws_pool_item(pool, whosings_singer, ws_pool_text(pool, row->name),
                                       (size_t)row->recording_count, row->voice_s),
                          error);
}

int ws_list_singers(ws_store *store, const char *name, ws_results *singers, ws_error *error) {
    return ws_store_each_singer(store, name, add_singer, singers, error);
}

[[nodiscard]] static int add_recording(void *context, const ws_recording_row *row,
                                       ws_error *error) {
    ws_pool *pool = &((ws_results *)context)->pool;
    const ws_recording_id id = ws_recording_id_of(row->content_hash);
    return ws_results_add(context,
                          ws_pool_item(pool, whosings_recording, ws_pool_text(pool, id.text),
                                       ws_pool_text(pool, row->source),
                                       ws_pool_text(pool, row->song), row->duration_s, row->voice_s,
                                       row->kept_s),
                          error);
}

int ws_list_recordings(ws_store *store, const char *singer, ws_results *recordings,
                       ws_error *error) {
    int64_t id = 0;
    WS_TRY(ws_store_require_singer(store, singer, &id, error));
    return ws_store_each_recording(store, id, add_recording, recordings, error);
}

[[nodiscard]] static int add_tune(void *context, const ws_tune_row *row, ws_error *error) {
    ws_pool *pool = &((ws_results *)context)->pool;
    return ws_results_add(context,
                          ws_pool_item(pool, whosings_tune, ws_pool_text(pool, row->name),
                                       ws_pool_text(pool, row->kind), row->notes.count,
                                       row->notes.items[row->notes.count - 1].offset_s),
                          error);
}

int ws_list_tunes(ws_store *store, ws_results *tunes, ws_error *error) {
    return ws_store_each_tune(store, add_tune, tunes, error);
}
