#include "store/tracks.h"

#include "store/sql.h"

#define FIELDS                                                                                     \
    "size, modified_ns, inode, stamp, fingerprint, artist, title, flags, start_s, end_s,"          \
    " duration_s, voice_s, segments"
#define SELECT_TRACKS                                                                              \
    "SELECT id, voices, path, number, tracks.weights_id, " FIELDS                                  \
    " FROM tracks LEFT JOIN track_voices ON track_id = id"
#define IN_ORDER " ORDER BY path, number"

typedef struct {
    ws_track_visit *visit;
    void *context;
    size_t count;
} visitor;

[[nodiscard]] static int read_track(void *context, sqlite3_stmt *row, ws_error *error) {
    visitor *to = context;
    ws_track_row track = {.id = sqlite3_column_int64(row, 0),
                          .voices = sqlite3_column_blob(row, 1)};
    track.voices_size = (size_t)sqlite3_column_bytes(row, 1);
    if (sqlite3_column_count(row) > 2) {
        track.path = ws_sql_text(row, 2);
        track.number = sqlite3_column_int(row, 3);
        track.weights_id = ws_sql_text(row, 4);
        track.size = sqlite3_column_int64(row, 5);
        track.modified_ns = sqlite3_column_int64(row, 6);
        track.inode = sqlite3_column_int64(row, 7);
        track.stamp = ws_sql_text(row, 8);
        track.fingerprint = ws_sql_text(row, 9);
        track.artist = (const char *)sqlite3_column_text(row, 10);
        track.title = (const char *)sqlite3_column_text(row, 11);
        track.flags = (unsigned)sqlite3_column_int(row, 12);
        track.start_s = sqlite3_column_double(row, 13);
        track.end_s = sqlite3_column_double(row, 14);
        track.duration_s = sqlite3_column_double(row, 15);
        track.voice_s = sqlite3_column_double(row, 16);
        track.segments = sqlite3_column_blob(row, 17);
        track.segments_size = (size_t)sqlite3_column_bytes(row, 17);
    }
    to->count++;
    return to->visit ? to->visit(to->context, &track, error) : 0;
}

[[nodiscard]] static int visit_where(ws_store *store, const char *sql, ws_sql_value value,
                                     ws_track_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store, sql, WS_SQL_VALUES(value), read_track,
                       &(visitor){visit, .context = context}, error);
}

int ws_store_each_track(ws_store *store, const char *root, ws_track_visit *visit, void *context,
                        ws_error *error) {
    if (!root || strcmp(root, "/") == 0) {
        return visit_where(store, SELECT_TRACKS IN_ORDER, (ws_sql_value){}, visit, context, error);
    }
    /* "0" is the character after the slash. */
    return visit_where(store,
                       SELECT_TRACKS " WHERE path >= ?1 AND path < ?1 || '0'"
                                     " AND (path = ?1 OR path > ?1 || '/')" IN_ORDER,
                       WS_SQL_TEXT(root), visit, context, error);
}

int ws_store_track_with_id(ws_store *store, int64_t id, ws_track_visit *visit, void *context,
                           ws_error *error) {
    visitor to = {visit, .context = context};
    WS_TRY(ws_sql_each(store, SELECT_TRACKS " WHERE id = ?", WS_SQL_VALUES(WS_SQL_INTEGER(id)),
                       read_track, &to, error));
    return to.count ? 0
                    : ws_fail(error, WHOSINGS_ERROR_INPUT, "there is no track %lld in %s",
                              (long long)id, ws_store_path(store));
}

int ws_store_tracks_at(ws_store *store, const char *path, ws_track_visit *visit, void *context,
                       ws_error *error) {
    return visit_where(store, SELECT_TRACKS " WHERE path = ? ORDER BY number", WS_SQL_TEXT(path),
                       visit, context, error);
}

int ws_store_tracks_like(ws_store *store, const char *fingerprint, ws_track_visit *visit,
                         void *context, ws_error *error) {
    return visit_where(store,
                       SELECT_TRACKS " WHERE path IN (SELECT DISTINCT path FROM tracks"
                                     " WHERE fingerprint = ? LIMIT 16)" IN_ORDER,
                       WS_SQL_TEXT(fingerprint), visit, context, error);
}

int ws_store_tracks_by(ws_store *store, const char *artist, ws_track_visit *visit, void *context,
                       ws_error *error) {
    return visit_where(
        store,
        "WITH spellings AS MATERIALIZED (SELECT DISTINCT artist FROM tracks) " SELECT_TRACKS
        " WHERE artist IN (SELECT artist FROM spellings WHERE fold(artist) = fold(?))" IN_ORDER,
        WS_SQL_TEXT(artist), visit, context, error);
}

int ws_store_each_track_voices(ws_store *store, const char *weights_id, ws_track_visit *visit,
                               void *context, ws_error *error) {
    return visit_where(store, "SELECT track_id, voices FROM track_voices WHERE weights_id = ?",
                       WS_SQL_TEXT(weights_id), visit, context, error);
}

[[nodiscard]] static int read_artist(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    return to->visit(to->context, &(ws_track_row){.artist = ws_sql_text(row, 0)}, error);
}

int ws_store_each_artist(ws_store *store, ws_track_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store, "SELECT DISTINCT artist FROM tracks WHERE artist IS NOT NULL",
                       nullptr, read_artist, &(visitor){visit, .context = context}, error);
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

int ws_store_remove_tracks(ws_store *store, const char *path, const char *kept_stamp,
                           ws_error *error) {
    return ws_sql_run(store, "DELETE FROM tracks WHERE path = ? AND stamp IS NOT ?",
                      WS_SQL_VALUES(WS_SQL_TEXT(path), WS_SQL_TEXT(kept_stamp)), error);
}

int ws_store_move_tracks(ws_store *store, const char *from, const char *to, size_t *count,
                         ws_error *error) {
    WS_TRY(ws_sql_run(store, "UPDATE OR REPLACE tracks SET path = ? WHERE path = ?",
                      WS_SQL_VALUES(WS_SQL_TEXT(to), WS_SQL_TEXT(from)), error));
    *count = (size_t)sqlite3_changes(store->connection);
    return 0;
}

int ws_store_put_track(ws_store *store, ws_track_row *track, ws_error *error) {
#define VALUES "?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16"
    const ws_sql_value weights = WS_SQL_TEXT(track->weights_id);
    WS_TRY(ws_sql_integer(
        store,
        "INSERT INTO tracks (path, number, weights_id, " FIELDS ") VALUES (?1, ?2, " VALUES ")"
        " ON CONFLICT DO UPDATE SET (weights_id, " FIELDS ") = (" VALUES ") RETURNING id",
        WS_SQL_VALUES(WS_SQL_TEXT(track->path), WS_SQL_INTEGER(track->number), weights,
                      WS_SQL_INTEGER(track->size), WS_SQL_INTEGER(track->modified_ns),
                      WS_SQL_INTEGER(track->inode), WS_SQL_TEXT(track->stamp),
                      WS_SQL_TEXT(track->fingerprint), WS_SQL_TEXT(track->artist),
                      WS_SQL_TEXT(track->title), WS_SQL_INTEGER(track->flags),
                      WS_SQL_REAL(track->start_s), WS_SQL_REAL(track->end_s),
                      WS_SQL_REAL(track->duration_s), WS_SQL_REAL(track->voice_s),
                      WS_SQL_BLOB(track->segments, track->segments_size)),
        &track->id, error));
    const ws_sql_value id = WS_SQL_INTEGER(track->id);
    return track->voices_size
               ? ws_sql_run(
                     store, "INSERT OR REPLACE INTO track_voices VALUES (?, ?, ?)",
                     WS_SQL_VALUES(id, weights, WS_SQL_BLOB(track->voices, track->voices_size)),
                     error)
               : ws_sql_run(store, "DELETE FROM track_voices WHERE track_id = ?", WS_SQL_VALUES(id),
                            error);
}
