/* Enrolled recordings in the database: their audio, and the cache of their embeddings. */
#ifndef WS_STORE_RECORDINGS_H
#define WS_STORE_RECORDINGS_H

#include "singer/excerpt.h"
#include "store/store.h"

/* Inside a write. `song` may be null. */
[[nodiscard]] int ws_store_add_recording(ws_store *store, int64_t singer_id, const char *source,
                                         const char *song, const ws_excerpt *excerpt, int64_t *id,
                                         ws_error *error);
/* Inside a write. Gives a recording its audio again, if it has none and its singer has room. */
[[nodiscard]] int ws_store_restore_audio(ws_store *store, int64_t id, const ws_excerpt *excerpt,
                                         ws_error *error);
[[nodiscard]] int ws_store_kept_s(ws_store *store, int64_t id, double *kept_s, ws_error *error);
/* Inside a write. Cuts a singer's audio down to WS_KEPT_SIZE, as format-1.sql describes. Where not
 * all recordings can keep a piece, those with the most voice do. */
[[nodiscard]] int ws_store_trim_audio(ws_store *store, int64_t singer_id, ws_error *error);

/* Inside a write. Each also removes a singer who is left with no recording. */
[[nodiscard]] int ws_store_remove_recording(ws_store *store, int64_t id, ws_error *error);
[[nodiscard]] int ws_store_move_recording(ws_store *store, int64_t id, int64_t singer_id,
                                          ws_error *error);

/* An enrolled recording that may be the same as a new one. */
typedef struct {
    int64_t id;
    ws_hash content_hash;
    int64_t singer_id;
    const char *source;
    double level;         /* or 0 */
    int64_t first_sample; /* of its best piece */
    double peak;          /* of that, or 0 if it has no audio */
} ws_similar_recording;

typedef int ws_similar_visit(void *context, const ws_similar_recording *row, ws_error *error);

/* Those with the excerpt's hash, and then those of nearly its duration and level. */
[[nodiscard]] int ws_store_each_similar(ws_store *store, const ws_excerpt *excerpt,
                                        ws_similar_visit *visit, void *context, ws_error *error);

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

/* Appends a recording's pieces in order of time, or only its best. Free them also after a failure.
 */
[[nodiscard]] int ws_store_read_pieces(ws_store *store, int64_t id, const ws_hash *content_hash,
                                       bool is_best_only, ws_pieces *pieces, ws_error *error);
/* Inside a write. */
[[nodiscard]] int ws_store_put_embedding(ws_store *store, int64_t id, const ws_hash *content_hash,
                                         const char *weights_id, const void *bytes, size_t size,
                                         ws_error *error);

/* A number that changes when another connection commits. */
[[nodiscard]] int ws_store_data_version(ws_store *store, int64_t *version, ws_error *error);

#endif
