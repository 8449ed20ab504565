#include "audio/folder.h"
#include "audio/source.h"
#include "jobs/collection.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

/* One input on its way into the index. It owns what `row` points to. */
typedef struct {
    ws_track_row row;
    ws_strings texts;
    ws_bytes voices, segments;
    bool is_unchanged;     /* the database has this file at this path */
    bool is_known;         /* the database has this content, and `row` is filled from there */
    ws_strings left_paths; /* where the database has this content, and the file is gone */
} entry;

typedef struct {
    ws_collection collection;
    pthread_mutex_t store_lock;
    entry **entries;
} indexing;

static void free_entry(entry *own) {
    if (own) {
        ws_strings_free(&own->texts);
        ws_strings_free(&own->left_paths);
        free(own->voices.items);
        free(own->segments.items);
        free(own);
    }
}

[[nodiscard]] static int keep_text(entry *own, const char *text, const char **kept,
                                   ws_error *error) {
    *kept = text ? ws_strings_keep(&own->texts, strdup(text)) : nullptr;
    return text && !*kept ? ws_fail_memory(error) : 0;
}

[[nodiscard]] static int compare_held(void *context, const ws_track_row *held, ws_error *) {
    entry *own = context;
    own->is_unchanged = held->size == own->row.size && held->modified_ns == own->row.modified_ns &&
                        strcmp(held->weights_id, own->row.weights_id) == 0;
    own->row.voice_s = held->voice_s;
    own->row.duration_s = held->duration_s;
    return 0;
}

[[nodiscard]] static int copy_held(void *context, const ws_track_row *held, ws_error *error) {
    entry *own = context;
    if (ws_file_is_gone(held->path) && !ws_strings_keep(&own->left_paths, strdup(held->path))) {
        return ws_fail_memory(error);
    }
    if (own->is_known || strcmp(held->weights_id, own->row.weights_id) != 0) {
        return 0;
    }
    own->is_known = true;
    own->row.voice_s = held->voice_s;
    own->row.duration_s = held->duration_s;
    WS_TRY(keep_text(own, held->artist, &own->row.artist, error));
    WS_TRY(keep_text(own, held->title, &own->row.title, error));
    WS_TRY(ws_array_append(&own->voices, held->voices, held->voices_size, error));
    return ws_array_append(&own->segments, held->segments, held->segments_size, error);
}

[[nodiscard]] static int take_fingerprint(const ws_input *input, entry *own, ws_error *error) {
    ws_source *source = nullptr;
    ws_hasher *hasher = nullptr;
    WS_TRY(ws_source_open(input, &source, error));
    int status = ws_hasher_new(&hasher, error);
    unsigned char block[1 << 16];
    for (size_t offset = 0, count = 1; !status && count; offset += count) {
        status = ws_source_read(source, (int64_t)offset, block, sizeof block, &count, error);
        ws_hasher_add(hasher, block, status ? 0 : count);
    }
    if (!status) {
        const ws_hash hash = ws_hasher_finish(hasher);
        status = keep_text(own, hash.text, &own->row.fingerprint, error);
    }
    ws_hasher_free(hasher);
    ws_source_close(source);
    return status;
}

[[nodiscard]] static int listen_to(const ws_collection *collection, const ws_input *input,
                                   entry *own, ws_object result, ws_error *error) {
    ws_reader *reader = nullptr;
    ws_extraction features = {};
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    int status = keep_text(own, ws_reader_tag(reader, "artist"), &own->row.artist, error);
    status =
        status ? status : keep_text(own, ws_reader_tag(reader, "title"), &own->row.title, error);
    status =
        status ? status : ws_extract_from(&collection->catalog.extractor, reader, &features, error);
    if (!status) {
        status = ws_track_encode(collection->scorer, features.cells.items, features.cells.count,
                                 &own->voices, &own->segments, error);
    }
    own->row.voice_s = features.voice_s;
    own->row.duration_s = ws_reader_about(reader)->duration_s;
    ws_add_warning(result, ws_reader_warning(reader));
    ws_extraction_free(&features);
    ws_reader_close(reader);
    return status;
}

[[nodiscard]] static int describe_file(const ws_input *input, entry *own, ws_error *error) {
    WS_TRY(ws_check_permission(input, error));
    struct stat facts = {};
    if (input->kind != WS_INPUT_PATH ||
        (stat(input->name, &facts) == 0 && !S_ISREG(facts.st_mode))) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is not a file, so it cannot be indexed",
                       input->name);
    }
    if (input->part.start_s > 0 || input->part.end_s > 0 || input->part.channel) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s can only be indexed whole", input->name);
    }
    own->row.size = facts.st_size;
    own->row.modified_ns = facts.st_mtim.tv_sec * INT64_C(1000000000) + facts.st_mtim.tv_nsec;
    own->row.path = ws_strings_keep(&own->texts, ws_track_path(input->name));
    return own->row.path ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int work(ws_job *job, void *context, size_t index, ws_object result,
                              ws_error *error) {
    indexing *run = context;
    const ws_input *input = &job->inputs.items[index];
    ws_store *store = run->collection.store;
    entry *own = run->entries[index] = calloc(1, sizeof *own);
    if (!own) {
        return ws_fail_memory(error);
    }
    own->row.weights_id = run->collection.weights_id;
    WS_TRY(describe_file(input, own, error));
    pthread_mutex_lock(&run->store_lock);
    int status = ws_store_track_at(store, own->row.path, compare_held, own, error);
    pthread_mutex_unlock(&run->store_lock);
    if (status || own->is_unchanged) {
        return status;
    }
    WS_TRY(take_fingerprint(input, own, error));
    pthread_mutex_lock(&run->store_lock);
    status = ws_store_tracks_like(store, own->row.fingerprint, copy_held, own, error);
    pthread_mutex_unlock(&run->store_lock);
    return status || own->is_known ? status
                                   : listen_to(&run->collection, input, own, result, error);
}

[[nodiscard]] static int put_entry(ws_store *store, const ws_input *input, entry *own,
                                   ws_error *error) {
    /* A manifest's labels stand in for tags. */
    own->row.artist = input->singer ? input->singer : own->row.artist;
    own->row.title = input->song ? input->song : own->row.title;
    own->row.voices = own->voices.items;
    own->row.voices_size = own->voices.count;
    own->row.segments = own->segments.items;
    own->row.segments_size = own->segments.count;
    if (own->left_paths.count) {
        WS_TRY(ws_store_remove_track(store, own->left_paths.items[0], error));
    }
    return ws_store_put_track(store, &own->row, error);
}

[[nodiscard]] static int finish(ws_job *job, void *context, size_t index, ws_object result,
                                ws_error *error) {
    indexing *run = context;
    ws_store *store = run->collection.store;
    entry *own = run->entries[index];
    int status = 0;
    if (!own->is_unchanged) {
        pthread_mutex_lock(&run->store_lock);
        status = ws_store_begin_write(store, error);
        status = status
                     ? status
                     : ws_store_end(store, put_entry(store, &job->inputs.items[index], own, error),
                                    error);
        pthread_mutex_unlock(&run->store_lock);
    }
    const bool was_moved = own->is_known && own->left_paths.count;
    ws_put_text(result, "status",
                own->is_unchanged || was_moved ? "unchanged"
                                               : (own->row.voice_s > 0 ? "indexed" : "no_voice"));
    if (was_moved) {
        ws_put_text(result, "moved_from", own->left_paths.items[0]);
    }
    ws_put_number(result, "voice_s", own->row.voice_s, 2);
    ws_put_number(result, "duration_s", own->row.duration_s, 3);
    free_entry(own);
    run->entries[index] = nullptr;
    return status;
}

[[nodiscard]] static int index_all(ws_job *job, indexing *run, ws_error *error) {
    if (!job->inputs.count && !job->options.prune) {
        return job->arguments.count
                   ? ws_fail(error, WHOSINGS_ERROR_INPUT, "there is no audio to index in %s",
                             job->arguments.items[0])
                   : ws_fail(error, WHOSINGS_ERROR_USAGE, "index needs files or folders");
    }
    WS_TRY(ws_collection_open(&run->collection, job, error));
    WS_TRY(ws_job_each_input(job, work, finish, run, error));
    if (job->options.prune) {
        WS_TRY(ws_collection_prune(&run->collection, error));
    }
    int64_t count = 0;
    return ws_collection_count(&run->collection, &count, error);
}

[[nodiscard]] static int run_command(ws_job *job, ws_error *error) {
    indexing run = {.store_lock = PTHREAD_MUTEX_INITIALIZER,
                    .entries = calloc(job->inputs.count + 1, sizeof(entry *))};
    if (!run.entries) {
        return ws_fail_memory(error);
    }
    const int status = index_all(job, &run, error);
    for (size_t i = 0; i < job->inputs.count; i++) {
        free_entry(run.entries[i]);
    }
    free(run.entries);
    return status;
}

const ws_command ws_command_index = {
    .info = {.name = "index",
             .usage = "AUDIO... [--prune]",
             .summary = "listen to a collection once, for `find`",
             .details =
                 "Keeps a few embeddings of each track, with their times and its tags, and no "
                 "audio. Run it\nagain after any change: unchanged and moved files are not "
                 "heard again.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .writes_database = true},
    .order = 70,
    .options = WS_WITH(PRUNE),
    .accepts_no_inputs = true,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 9},
                                    {.key = "voice_s", .decimals = 1})},
    .csv = {.columns =
                WS_COLUMNS({.key = "voice_s"}, {.key = "duration_s"}, {.key = "moved_from"})},
    .run = run_command,
};
