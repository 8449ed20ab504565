#include "jobs/roster.h"

#include "jobs/enrolled.h"
#include "store/recordings.h"
#include "store/singers.h"

#include <string.h>

typedef struct {
    ws_named_roster *named;
    ws_store *store;
    const ws_listener *listener;
    const char *cache_id;
    int64_t data_version;
    ws_singer_ids uncached_ids;
    WS_ARRAY(size_t) uncached_places;
} loader;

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
    ws_roster *roster = load->named->roster;
    if (!ws_strings_keep(&load->named->names, strdup(row->name))) {
        return ws_fail_memory(error);
    }
    const size_t place = roster->count++;
    if (read_cached(roster->scorer, row, &roster->singers[place])) {
        return 0;
    }
    WS_TRY(ws_array_push(&load->uncached_ids, row->id, error));
    return ws_array_push(&load->uncached_places, place, error);
}

[[nodiscard]] static int read_singers(loader *load, ws_error *error) {
    int64_t count = 0;
    WS_TRY(ws_store_count_singers(load->store, &count, error));
    WS_TRY(ws_store_data_version(load->store, &load->data_version, error));
    WS_TRY(ws_roster_new(ws_listener_scorer(load->listener), (size_t)count, &load->named->roster,
                         error));
    load->named->roster->count = 0;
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
            if (strcmp(recordings[next].singer, load->named->names.items[place]) == 0) {
                ws_singer_add_features(&sum, &recordings[next].features);
            }
        }
        load->named->roster->singers[place] = ws_profile_of(load->named->roster->scorer, &sum);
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
        const ws_profile *voice = &load->named->roster->singers[load->uncached_places.items[i]];
        status = ws_store_cache_singer(load->store, load->uncached_ids.items[i], load->cache_id,
                                       voice, sizeof *voice, nullptr);
    }
    (void)ws_store_end(load->store, status, nullptr);
}

static void drop_silent(ws_named_roster *named) {
    ws_roster *roster = named->roster;
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->singers[i].unit.voice_s == 0) {
            free(named->names.items[i]);
            named->silent_count++;
        } else if (named->silent_count) {
            roster->singers[i - named->silent_count] = roster->singers[i];
            named->names.items[i - named->silent_count] = named->names.items[i];
        }
    }
    named->names.count = roster->count -= named->silent_count;
}

int ws_roster_load(ws_named_roster *named, ws_store *store, const ws_listener *listener,
                   int thread_count, const ws_cancel *cancel, ws_error *error) {
    loader load = {named, store, listener, .cache_id = listener->describer->cache_id(listener)};
    WS_TRY(ws_store_begin_read(store, error));
    int status = ws_store_end(store, read_singers(&load, error), error);
    if (!status && load.uncached_ids.count) {
        ws_enrolled enrolled = {.only = &load.uncached_ids};
        status = ws_enrolled_load(&enrolled, store, listener, thread_count, cancel, error);
        if (!status) {
            pool_recordings(&load, &enrolled);
            refresh_cache(&load);
        }
        ws_enrolled_free(&enrolled);
    }
    if (!status) {
        drop_silent(named);
    }
    free(load.uncached_ids.items);
    free(load.uncached_places.items);
    return status;
}

void ws_named_roster_free(ws_named_roster *named) {
    free(named->roster);
    ws_strings_free(&named->names);
    *named = (ws_named_roster){};
}
