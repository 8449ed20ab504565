#include "catalog/indexing.h"

#include "base/paths.h"
#include "catalog/collection.h"
#include "catalog/index_entry.h"
#include "catalog/pruning.h"
#include "catalog/results.h"

typedef struct {
    ws_index_entry entry;
    char *failure;
} file_work;

typedef struct {
    const ws_catalog *catalog;
    const ws_inputs *inputs;
    bool is_forced;
    ws_index_visit *visit;
    void *context;
    ws_albums albums;
    pthread_mutex_t store_lock;
    WS_ARRAY(file_work) files;
} indexer;

static void free_file(file_work *file) {
    ws_index_entry_free(&file->entry);
    free(WS_TAKE(file->failure));
}

static void free_indexer(indexer *own) {
    for (size_t i = 0; i < own->files.count; i++) {
        free_file(&own->files.items[i]);
    }
    free(own->files.items);
    ws_albums_free(&own->albums);
}

[[nodiscard]] static int prepare(void *context, size_t index, ws_error *error) {
    indexer *own = context;
    file_work *file = &own->files.items[index];
    file->entry = (ws_index_entry){own->catalog, &own->store_lock, &own->inputs->items[index],
                                   own->albums.list.items[index], .is_forced = own->is_forced};
    ws_error cause = {};
    const int status = ws_index_entry_prepare(&file->entry, &cause);
    if (ws_is_file_failure(status)) {
        return (file->failure = strdup(cause.message)) ? 0 : ws_fail_memory(error);
    }
    return status ? ws_fail(error, status, "%s", cause.message) : 0;
}

[[nodiscard]] static int finish(void *context, size_t index, ws_error *error) {
    indexer *own = context;
    WS_SCOPED(free_file) file_work file = own->files.items[index];
    own->files.items[index] = (file_work){};
    ws_index_entry *entry = &file.entry;
    whosings_index_entry told = {entry->input->name, WHOSINGS_NOT_INDEXED, .message = file.failure};
    if (file.failure) {
        return own->visit(own->context, &told, error);
    }
    WS_TRY(ws_index_entry_commit(entry, error));
    for (size_t i = 0; i < entry->tracks.count; i++) {
        const ws_track_row *row = &entry->tracks.items[i];
        told.status = entry->is_unchanged ? WHOSINGS_UNCHANGED
                      : row->voice_s > 0  ? WHOSINGS_INDEXED
                                          : WHOSINGS_INDEXED_WITH_NO_VOICE;
        told.track = ws_pool_track(&entry->pool, row);
        told.moved_from = entry->moved_from;
        told.message = i ? nullptr : entry->warning;
        WS_TRY(ws_pool_check(&entry->pool, error));
        WS_TRY(own->visit(own->context, &told, error));
    }
    return 0;
}

[[nodiscard]] static int note_track(void *is_indexed, const ws_track_row *, ws_error *) {
    *(bool *)is_indexed = true;
    return 0;
}

/* A path that is gone, and has tracks, was given to be pruned. */
[[nodiscard]] static int leave_to_pruning(const ws_catalog *catalog, ws_inputs *inputs,
                                          ws_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const ws_input *input = &inputs->items[i];
        bool is_indexed = false;
        if (!input->is_from_manifest && !input->relative_path && ws_file_is_gone(input->name)) {
            WS_FREED char *root = ws_path_resolved(input->name);
            WS_TRY(root ? ws_store_each_track(catalog->store, root, note_track, &is_indexed, error)
                        : ws_fail_memory(error));
        }
        inputs->items[kept] = *input;
        kept += !is_indexed;
    }
    inputs->count = kept;
    return 0;
}

int ws_index(const ws_catalog *catalog, const whosings_indexing *indexing, ws_inputs *inputs,
             ws_index_visit *visit, void *context, ws_error *error) {
    if (!inputs->count && !indexing->prune) {
        return indexing->path_count
                   ? ws_fail(error, WHOSINGS_ERROR_INPUT, "there is no audio to index in %s",
                             indexing->paths[0])
                   : ws_fail(error, WHOSINGS_ERROR_USAGE, "index needs files or folders");
    }
    WS_SCOPED(free_indexer)
    indexer own = {catalog, inputs,  indexing->force,
                   visit,   context, .store_lock = PTHREAD_MUTEX_INITIALIZER};
    WS_TRY(indexing->prune ? leave_to_pruning(catalog, inputs, error) : 0);
    WS_TRY(ws_albums_find(inputs, &catalog->observer, &own.albums, error));
    WS_TRY(ws_array_append(&own.files, nullptr, inputs->count, error));
    WS_TRY(ws_catalog_run(catalog, inputs->count, prepare, finish, &own, error));
    if (indexing->prune) {
        WS_TRY(ws_prune(catalog, indexing->paths, indexing->path_count, indexing->force, error));
    }
    return ws_collection_count(catalog, &(int64_t){}, error);
}
