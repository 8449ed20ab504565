#include "store/tracks.h"

#include "store/sql.h"

#define SELECT_TRACKS                                                                              \
    "SELECT id, voices, path, size, modified_ns, fingerprint, tracks.weights_id, artist, title,"   \
    " duration_s, voice_s, segments FROM tracks LEFT JOIN track_voices ON track_id = id"

typedef struct {
    ws_track_visit *visit;
    void *context;
} visitor;

[[nodiscard]] static int read_track(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    ws_track_row track = {.id = sqlite3_column_int64(row, 0),
                          .voices = sqlite3_column_blob(row, 1)};
    track.voices_size = (size_t)sqlite3_column_bytes(row, 1);
    if (sqlite3_column_count(row) > 2) {
        track.path = ws_sql_text(row, 2);
        track.size = sqlite3_column_int64(row, 3);
        track.modified_ns = sqlite3_column_int64(row, 4);
        track.fingerprint = ws_sql_text(row, 5);
        track.weights_id = ws_sql_text(row, 6);
        track.artist = (const char *)sqlite3_column_text(row, 7);
        track.title = (const char *)sqlite3_column_text(row, 8);
        track.duration_s = sqlite3_column_double(row, 9);
        track.voice_s = sqlite3_column_double(row, 10);
        track.segments = sqlite3_column_blob(row, 11);
        track.segments_size = (size_t)sqlite3_column_bytes(row, 11);
    }
    return to->visit(to->context, &track, error);
}

[[nodiscard]] static int visit_where(ws_store *store, const char *sql, ws_sql_value value,
                                     ws_track_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store, sql, WS_SQL_VALUES(value), read_track, &(visitor){visit, context},
                       error);
}

int ws_store_each_track(ws_store *store, ws_track_visit *visit, void *context, ws_error *error) {
    return visit_where(store, SELECT_TRACKS " ORDER BY path", (ws_sql_value){}, visit, context,
                       error);
}

int ws_store_track_with_id(ws_store *store, int64_t id, ws_track_visit *visit, void *context,
                           ws_error *error) {
    return visit_where(store, SELECT_TRACKS " WHERE id = ?", WS_SQL_INTEGER(id), visit, context,
                       error);
}

int ws_store_track_at(ws_store *store, const char *path, ws_track_visit *visit, void *context,
                      ws_error *error) {
    return visit_where(store, SELECT_TRACKS " WHERE path = ?", WS_SQL_TEXT(path), visit, context,
                       error);
}

int ws_store_tracks_like(ws_store *store, const char *fingerprint, ws_track_visit *visit,
                         void *context, ws_error *error) {
    return visit_where(store, SELECT_TRACKS " WHERE fingerprint = ? LIMIT 16",
                       WS_SQL_TEXT(fingerprint), visit, context, error);
}

int ws_store_each_track_voices(ws_store *store, const char *weights_id, ws_track_visit *visit,
                               void *context, ws_error *error) {
    return visit_where(store, "SELECT track_id, voices FROM track_voices WHERE weights_id = ?",
                       WS_SQL_TEXT(weights_id), visit, context, error);
}

int ws_store_count_tracks(ws_store *store, const char *weights_id, int64_t *current, int64_t *stale,
                          ws_error *error) {
    WS_TRY(ws_sql_integer(store,
                          "SELECT count(*) FROM tracks WHERE weights_id < ?1 OR weights_id > ?1",
                          WS_SQL_VALUES(WS_SQL_TEXT(weights_id)), stale, error));
    WS_TRY(ws_sql_integer(store, "SELECT count(*) FROM tracks", nullptr, current, error));
    *current -= *stale;
    return 0;
}

int ws_store_remove_track(ws_store *store, const char *path, ws_error *error) {
    return ws_sql_run(store, "DELETE FROM tracks WHERE path = ?", WS_SQL_VALUES(WS_SQL_TEXT(path)),
                      error);
}

int ws_store_put_track(ws_store *store, const ws_track_row *track, ws_error *error) {
    const ws_sql_value weights = WS_SQL_TEXT(track->weights_id);
    WS_TRY(ws_store_remove_track(store, track->path, error));
    WS_TRY(ws_sql_run(
        store,
        "INSERT INTO tracks (path, size, modified_ns, fingerprint, weights_id, artist,"
        " title, duration_s, voice_s, segments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        WS_SQL_VALUES(WS_SQL_TEXT(track->path), WS_SQL_INTEGER(track->size),
                      WS_SQL_INTEGER(track->modified_ns), WS_SQL_TEXT(track->fingerprint), weights,
                      WS_SQL_TEXT(track->artist), WS_SQL_TEXT(track->title),
                      WS_SQL_REAL(track->duration_s), WS_SQL_REAL(track->voice_s),
                      WS_SQL_BLOB(track->segments, track->segments_size)),
        error));
    if (!track->voices_size) {
        return 0;
    }
    return ws_sql_run(store, "INSERT INTO track_voices VALUES (last_insert_rowid(), ?, ?)",
                      WS_SQL_VALUES(weights, WS_SQL_BLOB(track->voices, track->voices_size)),
                      error);
}
