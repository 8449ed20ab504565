#include "jobs/enrolled.h"

#include "base/parallel.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* A cached blob is this header and then the rows, in the machine's byte order. One that does not
 * fit its header is computed again. */
typedef struct {
    uint32_t width;
    uint32_t row_count;
    double voice_s;
} cache_header;

typedef struct {
    ws_enrolled *enrolled;
    ws_store *store;
    pthread_mutex_t store_lock;
    int64_t last_singer_id;
    char *last_song;
    size_t song_count;
    WS_ARRAY(size_t) uncached;
} loader;

[[nodiscard]] static int read_cached(const ws_enrolled_row *row, const ws_describer *describer,
                                     ws_enrolled_recording *recording, ws_error *error) {
    cache_header header;
    if (!row->embedding || row->embedding_size < sizeof header) {
        return 0;
    }
    memcpy(&header, row->embedding, sizeof header);
    const size_t count = (row->embedding_size - sizeof header) / sizeof(float);
    if ((uint64_t)header.width * header.row_count != count) {
        return 0;
    }
    ws_features *features = &recording->features;
    *features = (ws_features){.width = header.width, header.row_count, header.voice_s};
    WS_TRY(ws_array_append(&features->values, (const char *)row->embedding + sizeof header, count,
                           error));
    recording->was_cached = isfinite(header.voice_s) && describer->is_condensed(features);
    if (!recording->was_cached) {
        ws_features_free(features);
    }
    return 0;
}

[[nodiscard]] static int write_cached(ws_store *store, const char *cache_id,
                                      const ws_enrolled_recording *recording, ws_bytes *blob,
                                      ws_error *error) {
    const ws_features *features = &recording->features;
    const cache_header header = {(uint32_t)features->width, (uint32_t)features->row_count,
                                 features->voice_s};
    blob->count = 0;
    WS_TRY(ws_array_append(blob, &header, sizeof header, error));
    WS_TRY(ws_array_append(blob, features->values.items,
                           features->width * features->row_count * sizeof(float), error));
    return ws_store_put_embedding(store, recording->id, &recording->content_hash, cache_id,
                                  blob->items, blob->count, error);
}

[[nodiscard]] static int take_row(void *context, const ws_enrolled_row *row, ws_error *error) {
    loader *load = context;
    ws_enrolled *enrolled = load->enrolled;
    const bool is_new_singer = !enrolled->names.count || row->singer_id != load->last_singer_id;
    if (is_new_singer && !ws_strings_keep(&enrolled->names, strdup(row->singer))) {
        return ws_fail_memory(error);
    }
    load->last_singer_id = row->singer_id;
    if (is_new_singer || !row->song || !load->last_song ||
        strcmp(row->song, load->last_song) != 0) {
        free(load->last_song);
        load->last_song = row->song ? strdup(row->song) : nullptr;
        load->song_count++;
    }
    const ws_enrolled_recording recording = {row->id, row->content_hash, row->singer_id,
                                             enrolled->names.items[enrolled->names.count - 1],
                                             .song = load->song_count - 1};
    const size_t index = enrolled->recordings.count;
    WS_TRY(ws_array_push(&enrolled->recordings, recording, error));
    WS_TRY(read_cached(row, enrolled->set.listener->describer, &enrolled->recordings.items[index],
                       error));
    return enrolled->recordings.items[index].was_cached
               ? 0
               : ws_array_push(&load->uncached, index, error);
}

[[nodiscard]] static int describe_stored(void *context, size_t index, ws_error *error) {
    loader *load = context;
    const ws_training_set *set = &load->enrolled->set;
    ws_enrolled_recording *recording =
        &load->enrolled->recordings.items[load->uncached.items[index]];
    ws_pieces pieces = {};
    ws_floats samples = {};
    pthread_mutex_lock(&load->store_lock);
    int status =
        ws_store_read_pieces(load->store, recording->id, &recording->content_hash, &pieces, error);
    pthread_mutex_unlock(&load->store_lock);
    status = status ? status : ws_pieces_decode(&pieces, &samples, error);
    if (status == WHOSINGS_ERROR_INPUT) {
        status = ws_fail(error, WHOSINGS_ERROR_DATABASE,
                         "the database %s is damaged: the audio of \"%s\" cannot be decoded",
                         ws_store_path(load->store), recording->singer);
    }
    if (!status && samples.count) {
        ws_input input = ws_input_from_samples(recording->singer, samples.items, samples.count);
        input.cancel = set->cancel;
        input.thread_count = ws_thread_share(set->thread_count, load->uncached.count);
        status = ws_listen(set->listener, &input, &recording->features, nullptr, error);
    }
    if (!status && set->listener->describer->condense) {
        set->listener->describer->condense(&recording->features);
    }
    ws_pieces_free(&pieces);
    free(samples.items);
    return status;
}

/* The answers do not depend on the cache, so a failure to write it is not one of the command. */
static void refresh_cache(const loader *load, const char *cache_id) {
    if (!ws_store_is_writable(load->store) || ws_store_begin_write(load->store, nullptr)) {
        return;
    }
    ws_bytes blob = {};
    int status = 0;
    for (size_t i = 0; i < load->uncached.count && !status; i++) {
        status = write_cached(load->store, cache_id,
                              &load->enrolled->recordings.items[load->uncached.items[i]], &blob,
                              nullptr);
    }
    free(blob.items);
    (void)ws_store_end(load->store, status, nullptr);
}

[[nodiscard]] static int gather_set(ws_enrolled *enrolled, ws_error *error) {
    const char *last_singer = nullptr;
    for (size_t i = 0; i < enrolled->recordings.count; i++) {
        const ws_enrolled_recording *recording = &enrolled->recordings.items[i];
        if (!recording->features.row_count) {
            continue;
        }
        if (recording->singer != last_singer) {
            last_singer = recording->singer;
            WS_TRY(ws_array_push(&enrolled->singer_names, last_singer, error));
        }
        const ws_example example = {&recording->features, enrolled->singer_names.count - 1,
                                    recording->song};
        WS_TRY(ws_array_push(&enrolled->examples, example, error));
    }
    enrolled->set.examples = enrolled->examples.items;
    enrolled->set.example_count = enrolled->examples.count;
    enrolled->set.singer_names = enrolled->singer_names.items;
    enrolled->set.singer_count = enrolled->singer_names.count;
    return 0;
}

int ws_enrolled_load(ws_enrolled *enrolled, ws_store *store, const ws_listener *listener,
                     int thread_count, const ws_cancel *cancel, ws_error *error) {
    enrolled->set =
        (ws_training_set){.listener = listener, .thread_count = thread_count, .cancel = cancel};
    const char *cache_id =
        listener->describer->cache_id ? listener->describer->cache_id(listener) : nullptr;
    loader load = {enrolled, store, .store_lock = PTHREAD_MUTEX_INITIALIZER};
    WS_TRY(ws_store_begin_read(store, error));
    int status = ws_store_end(
        store, ws_store_each_enrolled(store, cache_id, enrolled->only, take_row, &load, error),
        error);
    const ws_tasks tasks = {load.uncached.count, thread_count, cancel, &load,
                            .work = describe_stored};
    status = status ? status : ws_run_tasks(&tasks, error);
    if (!status && cache_id && load.uncached.count) {
        refresh_cache(&load, cache_id);
    }
    free(load.last_song);
    free(load.uncached.items);
    return status ? status : gather_set(enrolled, error);
}

void ws_enrolled_free(ws_enrolled *enrolled) {
    for (size_t i = 0; i < enrolled->recordings.count; i++) {
        ws_features_free(&enrolled->recordings.items[i].features);
    }
    free(enrolled->recordings.items);
    ws_strings_free(&enrolled->names);
    free(enrolled->examples.items);
    free(enrolled->singer_names.items);
    *enrolled = (ws_enrolled){};
}
