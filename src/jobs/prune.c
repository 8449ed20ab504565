#include "jobs/collection.h"

#include <dirent.h>

#include <string.h>

typedef struct {
    const ws_collection *collection;
    ws_strings roots;
    ws_strings gone;
} pruning;

static bool is_under(const char *path, const char *root) {
    const size_t length = strlen(root);
    return strncmp(path, root, length) == 0 &&
           (path[length] == '/' || !path[length] || root[length - 1] == '/');
}

/* An unplugged disk leaves its mount point empty. */
static bool is_missing_or_empty(const char *folder) {
    DIR *listing = opendir(folder);
    const struct dirent *entry = nullptr;
    while (listing && (entry = readdir(listing)) && entry->d_name[0] == '.') {
    }
    if (listing) {
        closedir(listing);
    }
    return !entry;
}

[[nodiscard]] static int check_folder(const char *path, ws_error *error) {
    char *folder = strndup(path, (size_t)(ws_path_name(path) - path));
    int status = folder ? 0 : ws_fail_memory(error);
    if (folder && is_missing_or_empty(folder)) {
        status = ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "nothing was pruned, because the whole folder %s is missing or empty, as "
                         "on an unplugged disk; if it is really gone, add --force",
                         folder);
    }
    free(folder);
    return status;
}

[[nodiscard]] static int check_track(void *context, const ws_track_row *track, ws_error *error) {
    pruning *own = context;
    bool is_covered = !own->collection->job->arguments.count;
    for (size_t i = 0; i < own->roots.count; i++) {
        is_covered |= is_under(track->path, own->roots.items[i]);
    }
    if (!is_covered || !ws_file_is_gone(track->path)) {
        return 0;
    }
    if (!own->collection->job->options.force) {
        WS_TRY(check_folder(track->path, error));
    }
    return ws_strings_keep(&own->gone, strdup(track->path)) ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int remove_gone(const pruning *own, ws_error *error) {
    for (size_t i = 0; i < own->gone.count; i++) {
        WS_TRY(ws_store_remove_track(own->collection->store, own->gone.items[i], error));
    }
    return 0;
}

[[nodiscard]] static int prune(pruning *own, ws_error *error) {
    ws_job *job = own->collection->job;
    ws_store *store = own->collection->store;
    for (size_t i = 0; i < job->arguments.count; i++) {
        if (!ws_strings_keep(&own->roots, ws_track_path(job->arguments.items[i]))) {
            return ws_fail_memory(error);
        }
    }
    WS_TRY(ws_store_each_track(store, check_track, own, error));
    if (own->gone.count) {
        WS_TRY(ws_store_begin_write(store, error));
        WS_TRY(ws_store_end(store, remove_gone(own, error), error));
    }
    ws_job_say(job, WHOSINGS_NOTE, "pruned %zu %s", own->gone.count,
               own->gone.count == 1 ? "track" : "tracks");
    return 0;
}

int ws_collection_prune(const ws_collection *collection, ws_error *error) {
    pruning own = {.collection = collection};
    const int status = prune(&own, error);
    ws_strings_free(&own.roots);
    ws_strings_free(&own.gone);
    return status;
}
