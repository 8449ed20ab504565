#include "catalog/mending.h"

#include "base/paths.h"
#include "catalog/enrolment.h"
#include "catalog/listing.h"
#include "store/erasure.h"
#include "store/singers.h"

typedef struct {
    const ws_catalog *catalog;
    ws_models *models;
    const ws_mending *mending;
    ws_results *mended;
    ws_results all; /* the singer's whosings_recording */
    WS_ARRAY(int64_t) rows;
} mender;

static void free_mender(mender *own) {
    ws_results_free(&own->all);
    free(own->rows.items);
}

static bool is_chosen(const mender *own, const char *id) {
    for (size_t i = 0; i < own->mended->list.count; i++) {
        if (strcmp(((const whosings_recording *)own->mended->list.items[i])->id, id) == 0) {
            return true;
        }
    }
    return false;
}

[[nodiscard]] static int choose(mender *own, const whosings_recording *recording, ws_error *error) {
    ws_pool *pool = &own->mended->pool;
    whosings_recording copy = *recording;
    copy.id = ws_pool_text(pool, copy.id);
    copy.source = ws_pool_text(pool, copy.source);
    copy.song = ws_pool_text(pool, copy.song);
    return is_chosen(own, recording->id)
               ? 0
               : ws_results_add(own->mended, ws_pool_copy(pool, &copy, sizeof copy), error);
}

[[nodiscard]] static int choose_by_id(mender *own, const char *id, bool *is_found,
                                      ws_error *error) {
    for (size_t i = 0; i < own->all.list.count; i++) {
        const whosings_recording *recording = own->all.list.items[i];
        if (!id || strcmp(recording->id, id) == 0) {
            *is_found = true;
            WS_TRY(choose(own, recording, error));
        }
    }
    return 0;
}

[[nodiscard]] static int choose_by_sound(mender *own, const char *path, bool *is_found,
                                         ws_error *error) {
    const ws_input input = {.name = path,
                            .thread_count = ws_thread_count(own->catalog->thread_count),
                            .cancel = own->catalog->cancel};
    ws_separator separator;
    WS_SCOPED(ws_enrolment_free) ws_enrolment heard = {.input = &input};
    WS_FREED ws_holders holders = {};
    WS_TRY(ws_models_separator(own->models, ws_separation_at(0), &separator, error));
    WS_TRY(ws_enrolment_listen(&separator, &heard, error));
    WS_TRY(ws_find_copies(own->catalog->store, path, &heard.excerpt, &heard.copies, error));
    WS_TRY(
        ws_find_holders(own->catalog->store, path, &heard.excerpt, &heard.copies, &holders, error));
    for (size_t i = 0; i < holders.count; i++) {
        WS_TRY(choose_by_id(own, holders.items[i].shown_id.text, is_found, error));
    }
    return 0;
}

/* For a file that is gone, or of which only parts were enrolled. */
[[nodiscard]] static int choose_by_source(mender *own, const char *path, bool *is_found,
                                          ws_error *error) {
    WS_FREED char *wanted = ws_path_resolved(path);
    for (size_t i = 0; i < own->all.list.count; i++) {
        const whosings_recording *recording = own->all.list.items[i];
        WS_FREED char *source = ws_path_resolved(recording->source);
        if (!wanted || !source) {
            return ws_fail_memory(error);
        }
        WS_TRY(strcmp(wanted, source) == 0 ? choose_by_id(own, recording->id, is_found, error) : 0);
    }
    return 0;
}

[[nodiscard]] static int choose_given(mender *own, const char *given, ws_error *error) {
    bool is_found = false;
    if (ws_is_recording_id(given)) {
        WS_TRY(choose_by_id(own, given, &is_found, error));
    } else {
        WS_TRY(ws_file_is_gone(given) ? 0 : choose_by_sound(own, given, &is_found, error));
        WS_TRY(is_found ? 0 : choose_by_source(own, given, &is_found, error));
    }
    return is_found ? 0
                    : ws_fail(error, WHOSINGS_ERROR_INPUT,
                              "%s is not a recording of \"%s\"; `whosings singers show` lists them",
                              given, own->mending->singer);
}

[[nodiscard]] static int take_row(void *context, const ws_recording_row *row, ws_error *error) {
    mender *own = context;
    return !own->mending->count || is_chosen(own, ws_recording_id_of(row->content_hash).text)
               ? ws_array_push(&own->rows, row->id, error)
               : 0;
}

[[nodiscard]] static int move_rows(mender *own, int64_t singer_id, ws_error *error) {
    ws_store *store = own->catalog->store;
    int64_t heir_id = 0;
    WS_FREED char *heir = nullptr;
    WS_TRY(ws_store_add_singer(store, own->mending->new_singer, &heir_id, error));
    WS_TRY(ws_store_singer_name(store, heir_id, &heir, error));
    if (!own->mending->count && heir_id != singer_id) {
        WS_TRY(ws_store_hand_on_name(store, singer_id, heir_id, heir, error));
    }
    for (size_t i = 0; i < own->rows.count; i++) {
        WS_TRY(ws_store_move_recording(store, own->rows.items[i], heir_id, error));
    }
    return ws_store_trim_audio(store, heir_id, error);
}

/* The rows are looked up again, since another process may have changed them. */
[[nodiscard]] static int change(mender *own, ws_error *error) {
    ws_store *store = own->catalog->store;
    int64_t singer_id = 0;
    WS_TRY(ws_store_require_singer(store, own->mending->singer, &singer_id, error));
    WS_TRY(ws_store_each_recording(store, singer_id, take_row, own, error));
    if (own->mending->new_singer) {
        return own->rows.count ? move_rows(own, singer_id, error) : 0;
    }
    for (size_t i = 0; i < own->rows.count; i++) {
        WS_TRY(ws_store_remove_recording(store, own->rows.items[i], error));
    }
    return 0;
}

int ws_mend(const ws_catalog *catalog, ws_models *models, const ws_mending *mending,
            ws_results *mended, ws_error *error) {
    ws_store *store = catalog->store;
    WS_SCOPED(free_mender) mender own = {catalog, models, mending, .mended = mended};
    WS_TRY(mending->new_singer ? ws_check_singer_name(mending->new_singer, error) : 0);
    WS_TRY(ws_list_recordings(store, mending->singer, &own.all, error));
    WS_TRY(mending->count ? 0 : choose_by_id(&own, nullptr, &(bool){}, error));
    for (size_t i = 0; i < mending->count; i++) {
        WS_TRY(choose_given(&own, mending->recordings[i], error));
    }
    WS_TRY(ws_store_begin_write(store, error));
    const int status = change(&own, error);
    return mending->new_singer ? ws_store_end(store, status, error)
                               : ws_store_end_erasing(store, status, error);
}
