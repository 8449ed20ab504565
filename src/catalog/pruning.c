#include "catalog/pruning.h"

#include "base/paths.h"
#include "store/tracks.h"

typedef struct {
    const ws_catalog *catalog;
    bool is_forced;
    ws_strings gone;
    size_t gone_count; /* of tracks */
    char *folder;      /* the missing one whose tracks are coming */
    size_t kept_count; /* of those */
} pruning;

static void free_pruning(pruning *own) {
    ws_strings_free(&own->gone);
    free(own->folder);
}

/* The advice names this folder alone, so that following it drops no other. */
[[nodiscard]] static int leave_folder(pruning *own, ws_error *error) {
    WS_FREED char *folder = WS_TAKE(own->folder);
    WS_FREED char *quoted = folder ? ws_text_for_shell(folder) : nullptr;
    if (!quoted) {
        return folder ? ws_fail_memory(error) : 0;
    }
    ws_say(&own->catalog->observer, WHOSINGS_FILE_ERROR,
           "kept %zu track%s, because %s/ is missing or empty, as on an unplugged disk; if it is "
           "really gone, run `whosings index --prune --force %s`",
           own->kept_count, ws_plural(own->kept_count), folder, quoted);
    return 0;
}

[[nodiscard]] static int check_track(void *context, const ws_track_row *track, ws_error *error) {
    pruning *own = context;
    if (own->folder && ws_path_is_under(track->path, own->folder)) {
        own->kept_count++;
        return 0;
    }
    WS_TRY(ws_check_cancel(own->catalog->cancel, error));
    WS_TRY(leave_folder(own, error));
    if (!ws_file_is_gone(track->path)) {
        return 0;
    }
    const size_t length = own->is_forced ? 0 : ws_missing_folder_length(track->path);
    own->kept_count = 1;
    own->gone_count += !length;
    const char *kept = length ? own->folder = strndup(track->path, length)
                              : ws_strings_keep(&own->gone, strdup(track->path));
    return kept ? 0 : ws_fail_memory(error);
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
