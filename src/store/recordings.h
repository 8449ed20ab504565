/* Enrolled recordings in the database: their audio, and the cache of their embeddings. */
#ifndef WS_STORE_RECORDINGS_H
#define WS_STORE_RECORDINGS_H

#include "singer/excerpt.h"
#include "store/store.h"

/* Inside a write. `song` may be null. If the singer already has this content, nothing changes:
 * `*id` is that recording's and `*is_new` is false. */
[[nodiscard]] int ws_store_add_recording(ws_store *store, int64_t singer_id, const char *source,
                                         const char *song, const ws_excerpt *excerpt, int64_t *id,
                                         bool *is_new, ws_error *error);
/* Inside a write. Cuts a singer's audio down to WS_KEPT_SIZE, as schema.sql describes. */
[[nodiscard]] int ws_store_trim_audio(ws_store *store, int64_t singer_id, ws_error *error);

/* What it points to lasts until the callback returns. */
typedef struct {
    int64_t id;
    ws_hash content_hash;
    int64_t singer_id;
    const char *singer;
    const char *song;      /* or null */
    const void *embedding; /* Null unless one is cached for these weights */
    size_t embedding_size;
} ws_enrolled_row;

typedef int ws_enrolled_visit(void *context, const ws_enrolled_row *row, ws_error *error);

typedef WS_ARRAY(int64_t) ws_singer_ids;

/* Each recording that has audio, in order of singer's name, song and content: an order that does
 * not depend on when each was enrolled. With `only`, it takes those singers, in that order.
 * `weights_id` may be null. */
[[nodiscard]] int ws_store_each_enrolled(ws_store *store, const char *weights_id,
                                         const ws_singer_ids *only, ws_enrolled_visit *visit,
                                         void *context, ws_error *error);

/* These two take the hash beside the id, because another process may have removed the recording
 * and its id may have been used again. They then read or write nothing. */

/* Appends a recording's pieces in order of time. Free them also after a failure. */
[[nodiscard]] int ws_store_read_pieces(ws_store *store, int64_t id, const ws_hash *content_hash,
                                       ws_pieces *pieces, ws_error *error);
/* Inside a write. */
[[nodiscard]] int ws_store_put_embedding(ws_store *store, int64_t id, const ws_hash *content_hash,
                                         const char *weights_id, const void *bytes, size_t size,
                                         ws_error *error);

/* A number that changes when another connection commits. */
[[nodiscard]] int ws_store_data_version(ws_store *store, int64_t *version, ws_error *error);

#endif
