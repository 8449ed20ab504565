#include "store/singers.h"

#include "audio/input.h"
#include "store/erasure.h"
#include "store/sql.h"

#include <string.h>

constexpr int MAX_NAME_SIZE = 500;

typedef struct {
    ws_singer_visit *visit_singer;
    ws_recording_visit *visit_recording;
    ws_cached_singer_visit *visit_cached;
    ws_alias_visit *visit_alias;
    void *context;
} visitor;

[[nodiscard]] static int read_singer(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    const ws_singer_row singer = {sqlite3_column_int64(row, 0), ws_sql_text(row, 1),
                                  sqlite3_column_int64(row, 2), sqlite3_column_double(row, 3)};
    return to->visit_singer(to->context, &singer, error);
}

int ws_store_each_singer(ws_store *store, const char *name, ws_singer_visit *visit, void *context,
                         ws_error *error) {
    return ws_sql_each(store,
                       "SELECT singers.id, name, count(*), total(voice_s)"
                       " FROM singers JOIN recordings ON singer_id = singers.id"
                       " WHERE ?1 IS NULL OR folded_name = fold(?1)"
                       " GROUP BY folded_name ORDER BY folded_name",
                       WS_SQL_VALUES(WS_SQL_TEXT(name)), read_singer,
                       &(visitor){.visit_singer = visit, .context = context}, error);
}

[[nodiscard]] static int read_recording(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    const ws_recording_row recording = {.id = sqlite3_column_int64(row, 0),
                                        .content_hash = ws_sql_text(row, 6),
                                        .source = ws_sql_text(row, 1),
                                        .song = (const char *)sqlite3_column_text(row, 2),
                                        .duration_s = sqlite3_column_double(row, 3),
                                        .voice_s = sqlite3_column_double(row, 4),
                                        .kept_s = sqlite3_column_double(row, 5)};
    return to->visit_recording(to->context, &recording, error);
}

int ws_store_each_recording(ws_store *store, int64_t singer_id, ws_recording_visit *visit,
                            void *context, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT id, source, song, duration_s, voice_s,"
                       " (SELECT total(sample_count) / ? FROM audio"
                       "  WHERE recording_id = recordings.id), content_hash"
                       " FROM recordings WHERE singer_id = ? ORDER BY id",
                       WS_SQL_VALUES(WS_SQL_INTEGER(WS_SAMPLE_RATE), WS_SQL_INTEGER(singer_id)),
                       read_recording, &(visitor){.visit_recording = visit, .context = context},
                       error);
}

int ws_store_count_singers(ws_store *store, int64_t *count, ws_error *error) {
    return ws_sql_integer(store, "SELECT count(*) FROM singers", nullptr, count, error);
}

[[nodiscard]] static int read_cached(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    ws_cached_singer singer = {sqlite3_column_int64(row, 0), ws_sql_text(row, 1),
                               .embedding = sqlite3_column_blob(row, 2)};
    singer.embedding_size = (size_t)sqlite3_column_bytes(row, 2);
    return to->visit_cached(to->context, &singer, error);
}

int ws_store_each_cached_singer(ws_store *store, const char *weights_id, int64_t limit,
                                ws_cached_singer_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT id, name, embedding FROM singers"
                       " LEFT JOIN singer_embeddings ON singer_id = id AND weights_id = ?"
                       " ORDER BY folded_name LIMIT ?",
                       WS_SQL_VALUES(WS_SQL_TEXT(weights_id), WS_SQL_INTEGER(limit)), read_cached,
                       &(visitor){.visit_cached = visit, .context = context}, error);
}

int ws_store_cache_singer(ws_store *store, int64_t id, const char *weights_id, const void *bytes,
                          size_t size, ws_error *error) {
    return ws_sql_run(
        store, "INSERT OR REPLACE INTO singer_embeddings VALUES (?, ?, ?)",
        WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_TEXT(weights_id), WS_SQL_BLOB(bytes, size)),
        error);
}

int ws_store_find_singer(ws_store *store, const char *name, int64_t *id, ws_error *error) {
    return ws_sql_integer(store, "SELECT id FROM singers WHERE folded_name = fold(?)",
                          WS_SQL_VALUES(WS_SQL_TEXT(name)), id, error);
}

int ws_store_had_name(ws_store *store, int64_t id, const char *name, bool *had, ws_error *error) {
    int64_t count = 0;
    WS_TRY(ws_sql_integer(
        store, "SELECT count(*) FROM former_names WHERE folded_name = fold(?) AND singer_id = ?",
        WS_SQL_VALUES(WS_SQL_TEXT(name), WS_SQL_INTEGER(id)), &count, error));
    *had = count;
    return 0;
}

[[nodiscard]] static int copy_name(void *name, sqlite3_stmt *row, ws_error *error) {
    return (*(char **)name = strdup(ws_sql_text(row, 0))) ? 0 : ws_fail_memory(error);
}

int ws_store_singer_name(ws_store *store, int64_t id, char **name, ws_error *error) {
    *name = nullptr;
    return ws_sql_each(store, "SELECT name FROM singers WHERE id = ?",
                       WS_SQL_VALUES(WS_SQL_INTEGER(id)), copy_name, (void *)name, error);
}

[[nodiscard]] static int read_alias(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    return to->visit_alias(to->context, ws_sql_text(row, 0), ws_sql_text(row, 1), error);
}

int ws_store_each_alias(ws_store *store, ws_alias_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT folded_name, name FROM singers UNION ALL"
                       " SELECT former_names.folded_name, name FROM former_names"
                       " JOIN singers ON id = singer_id",
                       nullptr, read_alias, &(visitor){.visit_alias = visit, .context = context},
                       error);
}

int ws_store_hand_on_name(ws_store *store, int64_t id, int64_t heir_id, const char *heir_name,
                          ws_error *error) {
    const ws_sql_value *values =
        WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_TEXT(heir_name), WS_SQL_INTEGER(heir_id));
    WS_TRY(ws_sql_run(store,
                      "INSERT OR IGNORE INTO former_names SELECT folded_name, ?3 FROM ("
                      " SELECT folded_name FROM singers WHERE id = ?1 UNION"
                      " SELECT folded_name FROM former_names WHERE singer_id = ?1"
                      ") WHERE folded_name != fold(?2)",
                      values, error));
    return ws_sql_run(store,
                      "UPDATE OR REPLACE marks SET name = ?2, folded_name = fold(?2)"
                      " WHERE folded_name = (SELECT folded_name FROM singers WHERE id = ?1)",
                      WS_SQL_VALUES(values[0], values[1]), error);
}

int ws_store_require_singer(ws_store *store, const char *name, int64_t *id, ws_error *error) {
    WS_TRY(ws_store_find_singer(store, name, id, error));
    return *id ? 0
               : ws_fail(error, WHOSINGS_ERROR_DATABASE, "there is no singer \"%s\" in %s", name,
                         ws_store_path(store));
}

int ws_check_singer_name(const char *name, ws_error *error) {
    char *folded = ws_text_fold(name);
    if (!folded) {
        return ws_fail_memory(error);
    }
    const bool is_blank = !*folded;
    free(folded);
    if (is_blank || strlen(name) > MAX_NAME_SIZE) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "a singer's name must not be blank, or longer than %d bytes", MAX_NAME_SIZE);
    }
    return 0;
}

int ws_store_add_singer(ws_store *store, const char *name, int64_t *id, ws_error *error) {
    WS_TRY(ws_store_find_singer(store, name, id, error));
    return *id ? 0
               : ws_sql_integer(
                     store,
                     "INSERT INTO singers (name, folded_name) VALUES (?1, fold(?1)) RETURNING id",
                     WS_SQL_VALUES(WS_SQL_TEXT(name)), id, error);
}

[[nodiscard]] static int rename_singer(ws_store *store, const char *old_name, const char *new_name,
                                       ws_error *error) {
    int64_t id;
    int64_t other_id;
    WS_TRY(ws_store_require_singer(store, old_name, &id, error));
    WS_TRY(ws_store_find_singer(store, new_name, &other_id, error));
    if (other_id && other_id != id) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "there is already a singer \"%s\" in %s; `whosings singers move` joins two",
                       new_name, ws_store_path(store));
    }
    WS_TRY(ws_store_hand_on_name(store, id, id, new_name, error));
    return ws_sql_run(store, "UPDATE singers SET name = ?1, folded_name = fold(?1) WHERE id = ?2",
                      WS_SQL_VALUES(WS_SQL_TEXT(new_name), WS_SQL_INTEGER(id)), error);
}

int ws_store_rename_singer(ws_store *store, const char *old_name, const char *new_name,
                           ws_error *error) {
    int64_t id;
    WS_TRY(ws_check_singer_name(new_name, error));
    /* Looked up first, so that a mistake creates no database. */
    WS_TRY(ws_store_require_singer(store, old_name, &id, error));
    WS_TRY(ws_store_begin_write(store, error));
    return ws_store_end(store, rename_singer(store, old_name, new_name, error), error);
}

[[nodiscard]] static int remove_singers(ws_store *store, const char *const *names, size_t count,
                                        ws_error *error) {
    for (size_t i = 0; i < count; i++) {
        const ws_sql_value *name = WS_SQL_VALUES(WS_SQL_TEXT(names[i]));
        WS_TRY(ws_sql_run(store, "DELETE FROM singers WHERE folded_name = fold(?)", name, error));
        WS_TRY(ws_sql_run(store, "DELETE FROM marks WHERE folded_name = fold(?)", name, error));
    }
    return 0;
}

int ws_store_remove_singers(ws_store *store, const char *const *names, size_t count,
                            ws_error *error) {
    for (size_t i = 0; i < count; i++) {
        int64_t id;
        WS_TRY(ws_store_require_singer(store, names[i], &id, error));
    }
    WS_TRY(ws_store_begin_write(store, error));
    return ws_store_end_erasing(store, remove_singers(store, names, count, error), error);
}
