#include "catalog/pruning.h"

#include "base/paths.h"
#include "store/tracks.h"

/* An empty folder that held more than this many is named itself, as a disk's mount point. */
constexpr size_t MAX_NAMED_PARTS = 8;

typedef struct {
    const ws_catalog *catalog;
    bool is_forced;
    ws_strings gone;
    size_t gone_count; /* of tracks */
    char *folder;      /* the missing or empty one whose tracks are coming */
    ws_strings parts;  /* for each of those tracks, the folder to name */
} pruning;

static void free_pruning(pruning *own) {
    ws_strings_free(&own->gone);
    ws_strings_free(&own->parts);
    free(own->folder);
}

/* The advice names this folder alone, so that following it drops no other. */
[[nodiscard]] static int name_folder(const pruning *own, const char *folder, size_t track_count,
                                     ws_error *error) {
    WS_FREED char *quoted = ws_text_for_shell(folder);
    if (!quoted) {
        return ws_fail_memory(error);
    }
    ws_say(&own->catalog->observer, WHOSINGS_FILE_ERROR,
           "kept %zu track%s, because %s/ is missing or empty, as on an unplugged disk; if it is "
           "really gone, run `whosings index --prune --force %s`",
           track_count, ws_plural(track_count), folder, quoted);
    return 0;
}

[[nodiscard]] static int leave_folder(pruning *own, ws_error *error) {
    WS_FREED char *folder = WS_TAKE(own->folder);
    WS_SCOPED(ws_strings_free) ws_strings parts = own->parts;
    own->parts = (ws_strings){};
    size_t part_count = 0;
    for (size_t i = 0; i < parts.count; i++) {
        part_count += !i || strcmp(parts.items[i], parts.items[i - 1]) != 0;
    }
    if (part_count > MAX_NAMED_PARTS) {
        return name_folder(own, folder, parts.count, error);
    }
    for (size_t first = 0, end = 0; first < parts.count; first = end) {
        while (end < parts.count && strcmp(parts.items[end], parts.items[first]) == 0) {
            end++;
        }
        WS_TRY(name_folder(own, parts.items[first], end - first, error));
    }
    return 0;
}

/* In a folder that is only empty, each folder that has gone may have gone for its own reason. */
[[nodiscard]] static int keep_track(pruning *own, const char *path, ws_error *error) {
    const size_t length = strlen(own->folder);
    const char *slash = ws_file_is_gone(own->folder) ? nullptr : strchr(path + length + 1, '/');
    return ws_strings_keep(&own->parts, strndup(path, slash ? (size_t)(slash - path) : length))
               ? 0
               : ws_fail_memory(error);
}

[[nodiscard]] static int check_track(void *context, const ws_track_row *track, ws_error *error) {
    pruning *own = context;
    WS_TRY(ws_check_cancel(own->catalog->cancel, error));
    if (own->folder && ws_path_is_under(track->path, own->folder)) {
        return keep_track(own, track->path, error);
    }
    WS_TRY(leave_folder(own, error));
    if (!ws_file_is_gone(track->path)) {
        return 0;
    }
    const size_t length = own->is_forced ? 0 : ws_missing_folder_length(track->path);
    if (length) {
        own->folder = strndup(track->path, length);
        return own->folder ? keep_track(own, track->path, error) : ws_fail_memory(error);
    }
    own->gone_count++;
    return ws_strings_keep(&own->gone, strdup(track->path)) ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int remove_gone(const pruning *own, ws_error *error) {
    for (size_t i = 0; i < own->gone.count; i++) {
        WS_TRY(ws_store_remove_tracks(own->catalog->store, own->gone.items[i], nullptr, error));
    }
    return 0;
}

[[nodiscard]] static int prune_under(pruning *own, const char *given, ws_error *error) {
    ws_store *store = own->catalog->store;
    WS_FREED char *root = ws_path_resolved(given);
    WS_TRY(root ? ws_store_each_track(store, root, check_track, own, error)
                : ws_fail_memory(error));
    WS_TRY(leave_folder(own, error));
    if (own->gone.count) {
        WS_TRY(ws_store_begin_write(store, error));
        WS_TRY(ws_store_end(store, remove_gone(own, error), error));
    }
    ws_strings_free(&own->gone);
    return 0;
}

int ws_prune(const ws_catalog *catalog, const char *const *roots, size_t root_count, bool is_forced,
             ws_error *error) {
    WS_SCOPED(free_pruning) pruning own = {catalog, .is_forced = is_forced};
    for (size_t i = 0; i < WS_MAX(root_count, 1); i++) {
        WS_TRY(prune_under(&own, root_count ? roots[i] : "/", error));
    }
    ws_say(&catalog->observer, WHOSINGS_NOTE, "pruned %zu track%s", own.gone_count,
           ws_plural(own.gone_count));
    return 0;
}
