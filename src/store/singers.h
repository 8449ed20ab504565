/* Singers in the database. Any spelling with the same case fold finds a singer. */
#ifndef WS_STORE_SINGERS_H
#define WS_STORE_SINGERS_H

#include "store/store.h"

#include <stddef.h>
#include <stdint.h>

/* The text in a row lasts until its callback returns. */
typedef struct {
    int64_t id;
    const char *name;
    int64_t recording_count;
    double voice_s;
} ws_singer_row;

typedef struct {
    int64_t id;
    const char *content_hash;
    const char *source;
    const char *song; /* or null */
    double duration_s;
    double voice_s;
    double kept_s; /* of audio in the database */
} ws_recording_row;

typedef int ws_singer_visit(void *context, const ws_singer_row *singer, ws_error *error);
typedef int ws_recording_visit(void *context, const ws_recording_row *recording, ws_error *error);

/* The singer with this name or, with null, all in order of name. */
[[nodiscard]] int ws_store_each_singer(ws_store *store, const char *name, ws_singer_visit *visit,
                                       void *context, ws_error *error);
[[nodiscard]] int ws_store_each_recording(ws_store *store, int64_t singer_id,
                                          ws_recording_visit *visit, void *context,
                                          ws_error *error);

[[nodiscard]] int ws_store_count_singers(ws_store *store, int64_t *count, ws_error *error);

typedef struct {
    int64_t id;
    const char *name;
    const void *embedding; /* Null unless one is cached for these weights */
    size_t embedding_size;
} ws_cached_singer;

typedef int ws_cached_singer_visit(void *context, const ws_cached_singer *singer, ws_error *error);

/* At most `limit` singers, in order of name. */
[[nodiscard]] int ws_store_each_cached_singer(ws_store *store, const char *weights_id,
                                              int64_t limit, ws_cached_singer_visit *visit,
                                              void *context, ws_error *error);
/* Inside a write. */
[[nodiscard]] int ws_store_cache_singer(ws_store *store, int64_t id, const char *weights_id,
                                        const void *bytes, size_t size, ws_error *error);

/* Gives 0 if there is none. */
[[nodiscard]] int ws_store_find_singer(ws_store *store, const char *name, int64_t *id,
                                       ws_error *error);
[[nodiscard]] int ws_store_had_name(ws_store *store, int64_t id, const char *name, bool *had,
                                    ws_error *error);
/* For the caller to free. Null if there is no such singer. */
[[nodiscard]] int ws_store_singer_name(ws_store *store, int64_t id, char **name, ws_error *error);
/* Each name that a singer has or had, folded, with the singer's present name. */
typedef int ws_alias_visit(void *context, const char *folded, const char *name, ws_error *error);
[[nodiscard]] int ws_store_each_alias(ws_store *store, ws_alias_visit *visit, void *context,
                                      ws_error *error);
/* Inside a write: hands a singer's marks and names, past and present, to another or a new name. */
[[nodiscard]] int ws_store_hand_on_name(ws_store *store, int64_t id, int64_t heir_id,
                                        const char *heir_name, ws_error *error);
/* Fails with a sentence if there is no such singer. */
[[nodiscard]] int ws_store_require_singer(ws_store *store, const char *name, int64_t *id,
                                          ws_error *error);
/* Fails if the name is blank or too long. */
[[nodiscard]] int ws_check_singer_name(const char *name, ws_error *error);
/* Inside a write: finds the singer, or adds one. */
[[nodiscard]] int ws_store_add_singer(ws_store *store, const char *name, int64_t *id,
                                      ws_error *error);

/* Each of these is a whole transaction. */
[[nodiscard]] int ws_store_rename_singer(ws_store *store, const char *old_name,
                                         const char *new_name, ws_error *error);
/* Removes all of them or, if one is not there, none. */
[[nodiscard]] int ws_store_remove_singers(ws_store *store, const char *const *names, size_t count,
                                          ws_error *error);

#endif
