#include "catalog/singers.h"

#include "catalog/enrolled.h"
#include "store/recordings.h"
#include "store/singers.h"

#include <string.h>

typedef struct {
    ws_singers *singers;
    ws_store *store;
    const ws_scorer *scorer;
    const char *cache_id;
    int64_t data_version;
    ws_singer_ids uncached_ids;
    WS_ARRAY(size_t) uncached_places;
} loader;

static void free_loader(loader *load) {
    free(load->uncached_ids.items);
    free(load->uncached_places.items);
}

/* A cached blob is a ws_profile, in the machine's byte order. */
static bool read_cached(const ws_scorer *scorer, const ws_cached_singer *row, ws_profile *voice) {
    if (row->embedding_size != sizeof *voice) {
        return false;
    }
    memcpy(voice, row->embedding, sizeof *voice);
    return ws_profile_is_sound(scorer, voice);
}

[[nodiscard]] static int take_singer(void *context, const ws_cached_singer *row, ws_error *error) {
    loader *load = context;
    ws_gallery *gallery = load->singers->gallery;
    if (!ws_strings_keep(&load->singers->names, strdup(row->name))) {
        return ws_fail_memory(error);
    }
    const size_t place = gallery->count++;
    if (read_cached(gallery->scorer, row, &gallery->singers[place])) {
        return 0;
    }
    WS_TRY(ws_array_push(&load->uncached_ids, row->id, error));
    return ws_array_push(&load->uncached_places, place, error);
}

[[nodiscard]] static int read_singers(loader *load, ws_error *error) {
    int64_t count = 0;
    WS_TRY(ws_store_count_singers(load->store, &count, error));
    WS_TRY(ws_store_data_version(load->store, &load->data_version, error));
    WS_TRY(ws_gallery_new(load->scorer, (size_t)count, &load->singers->gallery, error));
    load->singers->gallery->count = 0;
    return ws_store_each_cached_singer(load->store, load->cache_id, count, take_singer, load,
                                       error);
}

/* The name is compared too, since another process may have given the id to someone else. */
static void pool_recordings(const loader *load, const ws_enrolled *enrolled) {
    const ws_enrolled_recording *recordings = enrolled->recordings.items;
    for (size_t i = 0, next = 0; i < load->uncached_ids.count; i++) {
        const size_t place = load->uncached_places.items[i];
        ws_embedding sum = {};
        for (; next < enrolled->recordings.count &&
               recordings[next].singer_id == load->uncached_ids.items[i];
             next++) {
            if (strcmp(recordings[next].singer, load->singers->names.items[place]) == 0) {
                ws_singer_add(&sum, &recordings[next].sum);
            }
        }
        load->singers->gallery->singers[place] =
            ws_profile_of(load->singers->gallery->scorer, &sum);
    }
}

/* The answers do not depend on the cache, so a failure to write it is not one of the command. */
static void refresh_cache(const loader *load) {
    if (!ws_store_is_writable(load->store) || ws_store_begin_write(load->store, nullptr)) {
        return;
    }
    int64_t version = 0;
    int status = ws_store_data_version(load->store, &version, nullptr);
    const bool is_current = version == load->data_version;
    for (size_t i = 0; i < load->uncached_ids.count && is_current && !status; i++) {
        const ws_profile *voice = &load->singers->gallery->singers[load->uncached_places.items[i]];
        status = ws_store_cache_singer(load->store, load->uncached_ids.items[i], load->cache_id,
                                       voice, sizeof *voice, nullptr);
    }
    (void)ws_store_end(load->store, status, nullptr);
}

static void drop_silent(ws_singers *singers) {
    ws_gallery *gallery = singers->gallery;
    for (size_t i = 0; i < gallery->count; i++) {
        if (gallery->singers[i].centred.voice_s == 0) {
            free(singers->names.items[i]);
            singers->silent_count++;
        } else if (singers->silent_count) {
            gallery->singers[i - singers->silent_count] = gallery->singers[i];
            singers->names.items[i - singers->silent_count] = singers->names.items[i];
        }
    }
    singers->names.count = gallery->count -= singers->silent_count;
}

int ws_singers_load(ws_singers *singers, const ws_catalog *catalog, ws_error *error) {
    WS_SCOPED(free_loader)
    loader load = {singers, catalog->store, catalog->extractor.scorer,
                   .cache_id = catalog->extractor.id.text};
    WS_TRY(ws_store_begin_read(load.store, error));
    WS_TRY(ws_store_end(load.store, read_singers(&load, error), error));
    if (load.uncached_ids.count) {
        WS_SCOPED(ws_enrolled_free) ws_enrolled enrolled = {.only = &load.uncached_ids};
        WS_TRY(ws_enrolled_load(&enrolled, catalog, error));
        pool_recordings(&load, &enrolled);
        refresh_cache(&load);
    }
    drop_silent(singers);
    return 0;
}

void ws_singers_free(ws_singers *singers) {
    free(singers->gallery);
    ws_strings_free(&singers->names);
    *singers = (ws_singers){};
}

int ws_singers_find(const ws_singers *singers, const char *name, size_t *singer, ws_error *error) {
    WS_FREED char *wanted = ws_text_fold(name);
    for (size_t low = 0, high = singers->names.count; low < high;) {
        *singer = low + (high - low) / 2;
        WS_FREED char *folded = ws_text_fold(singers->names.items[*singer]);
        if (!wanted || !folded) {
            return ws_fail_memory(error);
        }
        const int order = strcmp(wanted, folded);
        if (order == 0) {
            return 0;
        }
        low = order > 0 ? *singer + 1 : low;
        high = order < 0 ? *singer : high;
    }
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "no voice of \"%s\" is enrolled", name);
}

int ws_require_singers(const ws_store *store, size_t count, size_t silent_count, ws_error *error) {
    return count ? 0
                 : ws_fail(error, WHOSINGS_ERROR_DATABASE,
                           silent_count
                               ? "no voice can be heard in the recordings that %s holds"
                               : "nobody is enrolled in %s; add singers with `whosings enroll`",
                           ws_store_path(store));
}
