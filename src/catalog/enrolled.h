/* The enrolled recordings, with their embeddings: from the database's cache, and otherwise from the
 * stored audio. What had to be computed is written back, unless the database is read-only. */
#ifndef WS_CATALOG_ENROLLED_H
#define WS_CATALOG_ENROLLED_H

#include "catalog/catalog.h"
#include "store/recordings.h"

typedef struct {
    int64_t id;
    ws_hash content_hash;
    int64_t singer_id;
    const char *singer; /* one pointer for all of a singer's recordings */
    size_t song;
    bool was_cached;
    ws_embedding sum; /* of its cells; it has no voice_s if these weights hear none */
} ws_enrolled_recording;

/* Starts zeroed, but for `only`. Free it also after a failure. */
typedef struct {
    const ws_singer_ids *only; /* the singers to load, or null for all */
    WS_ARRAY(ws_enrolled_recording) recordings;
    ws_strings names;
    WS_ARRAY(size_t) uncached;
} ws_enrolled;

[[nodiscard]] int ws_enrolled_load(ws_enrolled *enrolled, const ws_catalog *catalog,
                                   ws_error *error);
void ws_enrolled_free(ws_enrolled *enrolled);

/* For other features than the embedding: the recordings with no sums, and then the stored audio of
 * each, on any thread. `index` is its place among the recordings. */
typedef int ws_stored_audio_visit(void *context, size_t index, const ws_input *audio,
                                  ws_error *error);

[[nodiscard]] int ws_enrolled_list(ws_enrolled *enrolled, ws_store *store, ws_error *error);
[[nodiscard]] int ws_enrolled_hear(const ws_enrolled *enrolled, const ws_catalog *catalog,
                                   ws_stored_audio_visit *visit, void *context, ws_error *error);

#endif
