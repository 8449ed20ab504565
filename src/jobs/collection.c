#include "jobs/collection.h"

#include "store/sql.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int ws_collection_open(ws_collection *collection, ws_job *job, ws_error *error) {
    *collection = (ws_collection){.job = job};
    WS_TRY(ws_context_catalog(&job->context, &collection->catalog, error));
    collection->store = collection->catalog.store;
    collection->scorer = collection->catalog.extractor.scorer;
    collection->weights_id = collection->catalog.extractor.id.text;
    return 0;
}

int ws_collection_count(const ws_collection *collection, int64_t *count, ws_error *error) {
    int64_t stale = 0;
    WS_TRY(ws_store_count_tracks(collection->store, collection->weights_id, count, &stale, error));
    if (stale) {
        ws_job_say(collection->job, WHOSINGS_WARNING,
                   "%lld of the tracks %s indexed with other weights, and cannot be searched until "
                   "`whosings index` renews them",
                   (long long)stale, stale == 1 ? "was" : "were");
    }
    return 0;
}

int ws_collection_voices(const ws_collection *collection, const ws_track_row *track,
                         ws_track_voices *voices, ws_error *error) {
    return ws_track_decode_voices(collection->scorer, track->voices, track->voices_size, voices)
               ? 0
               : ws_store_fail_damaged(collection->store, error, "a track's voices cannot be read");
}

char *ws_track_path(const char *given) {
    char *absolute = nullptr;
    if (*given == '/') {
        absolute = strdup(given);
    } else {
        char *here = realpath(".", nullptr);
        absolute = here ? ws_text_format("%s/%s", here, given) : nullptr;
        free(here);
    }
    /* Resolves the longest start of it that exists, so that a missing folder keeps its name. */
    for (size_t length = absolute ? strlen(absolute) : 0; length; length--) {
        const char held = absolute[length];
        if (held && held != '/') {
            continue;
        }
        absolute[length] = 0;
        char *start = realpath(absolute, nullptr);
        absolute[length] = held;
        if (start) {
            char *path = ws_text_format("%s%s", start, absolute + length);
            free(start);
            free(absolute);
            return path;
        }
    }
    return absolute;
}

bool ws_file_is_gone(const char *path) {
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}
