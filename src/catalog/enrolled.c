#include "catalog/enrolled.h"

#include "base/parallel.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    ws_enrolled *enrolled;
    char *last_song;
    size_t song_count;
} lister;

/* A cached blob is a ws_embedding, in the machine's byte order. */
static bool read_cached(const ws_enrolled_row *row, ws_embedding *sum) {

    ws_embedding read;
    if (!row->embedding || row->embedding_size != sizeof read) {
        return false;
    }
    memcpy(&read, row->embedding, sizeof read);
    const bool is_sound = ws_embedding_is_sound(&read);
    *sum = is_sound ? read : *sum;
    return is_sound;
}

[[nodiscard]] static int take_row(void *context, const ws_enrolled_row *row, ws_error *error) {
    lister *own = context;
    ws_enrolled *enrolled = own->enrolled;
    const size_t index = enrolled->recordings.count;
    const bool is_new_singer =
        !index || row->singer_id != enrolled->recordings.items[index - 1].singer_id;
    if (is_new_singer && !ws_strings_keep(&enrolled->names, strdup(row->singer))) {
        return ws_fail_memory(error);
    }
    if (is_new_singer || !row->song || !own->last_song || strcmp(row->song, own->last_song) != 0) {
        free(own->last_song);
        own->last_song = row->song ? strdup(row->song) : nullptr;
        own->song_count++;
    }
    ws_enrolled_recording recording = {row->id, row->content_hash, row->singer_id,
                                       enrolled->names.items[enrolled->names.count - 1],
                                       .song = own->song_count - 1};
    recording.was_cached = read_cached(row, &recording.sum);
    WS_TRY(ws_array_push(&enrolled->recordings, recording, error));
    return recording.was_cached ? 0 : ws_array_push(&enrolled->uncached, index, error);
}

[[nodiscard]] static int list(ws_enrolled *enrolled, ws_store *store, const char *cache_id,
                              ws_error *error) {
    lister own = {.enrolled = enrolled};
    WS_TRY(ws_store_begin_read(store, error));
    const int status =
        ws_store_each_enrolled(store, cache_id, enrolled->only, take_row, &own, error);
    free(own.last_song);
    return ws_store_end(store, status, error);
}

int ws_enrolled_list(ws_enrolled *enrolled, ws_store *store, ws_error *error) {
    return list(enrolled, store, nullptr, error);
}

typedef struct {
    const ws_enrolled *enrolled;
    const ws_catalog *catalog;
    ws_stored_audio_visit *visit;
    void *context;
    pthread_mutex_t store_lock;
} decoding;

[[nodiscard]] static int decode(decoding *own, const ws_enrolled_recording *recording,
                                ws_floats *samples, ws_error *error) {
    WS_SCOPED(ws_pieces_free) ws_pieces pieces = {};
    pthread_mutex_lock(&own->store_lock);
    const int status = ws_store_read_pieces(own->catalog->store, recording->id,
                                            &recording->content_hash, false, &pieces, error);
    pthread_mutex_unlock(&own->store_lock);
    WS_TRY(status);
    return ws_pieces_decode(&pieces, samples, error);
}

[[nodiscard]] static int hear_stored(void *context, size_t task, ws_error *error) {
    decoding *own = context;
    const size_t index = own->enrolled->uncached.items[task];
    const ws_enrolled_recording *recording = &own->enrolled->recordings.items[index];
    WS_FREED ws_floats samples = {};
    const int status = decode(own, recording, &samples, error);
    if (status == WHOSINGS_ERROR_INPUT) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "the database %s is damaged: the audio of \"%s\" cannot be decoded",
                       ws_store_path(own->catalog->store), recording->singer);
    }
    WS_TRY(status);
    ws_input audio = ws_input_from_samples(recording->singer, samples.items, samples.count);
    audio.cancel = own->catalog->cancel;
    audio.thread_count = ws_thread_share(own->catalog->thread_count, own->enrolled->uncached.count);
    return samples.count ? own->visit(own->context, index, &audio, error) : 0;
}

int ws_enrolled_hear(const ws_enrolled *enrolled, const ws_catalog *catalog,
                     ws_stored_audio_visit *visit, void *context, ws_error *error) {
    decoding own = {enrolled, catalog, visit, context, PTHREAD_MUTEX_INITIALIZER};
    const ws_tasks tasks = {enrolled->uncached.count, catalog->thread_count, catalog->cancel, &own,
                            .work = hear_stored};
    return ws_run_tasks(&tasks, error);
}

typedef struct {
    ws_enrolled *enrolled;
    const ws_extractor *extractor;
} embedding_run;

[[nodiscard]] static int embed(void *context, size_t index, const ws_input *audio,
                               ws_error *error) {
    const embedding_run *own = context;
    WS_SCOPED(ws_extraction_free) ws_extraction heard = {};
    WS_TRY(ws_extract(own->extractor, audio, &heard, nullptr, error));
    own->enrolled->recordings.items[index].sum = ws_extraction_sum(&heard);
    return 0;
}

/* The answers do not depend on the cache, so a failure to write it is not one of the caller's. */
static void refresh_cache(const ws_enrolled *enrolled, ws_store *store, const char *cache_id) {
    if (!enrolled->uncached.count || !ws_store_is_writable(store) ||
        ws_store_begin_write(store, nullptr)) {
        return;
    }
    int status = 0;
    for (size_t i = 0; i < enrolled->uncached.count && !status; i++) {
        const ws_enrolled_recording *next =
            &enrolled->recordings.items[enrolled->uncached.items[i]];
        status = ws_store_put_embedding(store, next->id, &next->content_hash, cache_id, &next->sum,
                                        sizeof next->sum, nullptr);
    }
    (void)ws_store_end(store, status, nullptr);
}

int ws_enrolled_load(ws_enrolled *enrolled, const ws_catalog *catalog, ws_error *error) {
    WS_TRY(list(enrolled, catalog->store, catalog->extractor.id.text, error));
    WS_TRY(ws_enrolled_hear(enrolled, catalog, embed,
                            &(embedding_run){enrolled, &catalog->extractor}, error));
    refresh_cache(enrolled, catalog->store, catalog->extractor.id.text);
    return 0;
}

void ws_enrolled_free(ws_enrolled *enrolled) {
    free(enrolled->recordings.items);
    free(enrolled->uncached.items);
    ws_strings_free(&enrolled->names);
    *enrolled = (ws_enrolled){};
}
