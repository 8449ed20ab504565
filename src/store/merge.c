/* Rows are matched by what they hold, never by their ids, so a second merge finds nothing new. */
#include "store/merge.h"

#include "store/recordings.h"
#include "store/sql.h"
#include "store/tracks.h"

#include <string.h>

/* A recording, as its singer's folded name and its content hash. */
#define OF_RECORDINGS                                                                              \
    " JOIN recordings ON recordings.id = recording_id JOIN singers ON singers.id = singer_id"
/* Here, the singer who has the folded name ?1, or else had it. */
#define SINGER                                                                                     \
    " coalesce((SELECT id FROM singers WHERE folded_name = ?1),"                                   \
    " (SELECT max(singer_id) FROM former_names WHERE folded_name = ?1))"
/* That recording here, if this merge has added it. */
#define IF_NEW                                                                                     \
    " FROM recordings WHERE singer_id =" SINGER " AND content_hash = ?2"                           \
    " AND id > :last_old_recording"
#define SELECT_RECORDINGS                                                                          \
    "SELECT folded_name, content_hash, duration_s, level, song, source, voice_s, name"             \
    " FROM recordings JOIN singers ON singers.id = singer_id"
/* Who had such a recording before this merge. Another machine's hash differs, but not its level. */
#define HOLDERS                                                                                    \
    " (SELECT singer_id FROM recordings WHERE (content_hash = ?2"                                  \
    " OR (duration_s = ?3 AND level BETWEEN ?4 * 0.999999 AND ?4 * 1.000001))"                     \
    " AND +id <= :last_old_recording)"

typedef struct {
    ws_store *store;
    const char *weights_id;
    int64_t last_old_recording;
    sqlite3_stmt *insert;
    int64_t count;
    const ws_track_row *track;
    char *path, *stamp; /* of the file whose tracks are coming */
    bool is_outdone;
} merge;

[[nodiscard]] static int insert_row(void *context, sqlite3_stmt *row, ws_error *error) {
    merge *own = context;
    sqlite3_reset(own->insert);
    const int last_old = sqlite3_bind_parameter_index(own->insert, ":last_old_recording");
    const int count = last_old ? last_old - 1 : sqlite3_bind_parameter_count(own->insert);
    sqlite3_bind_int64(own->insert, last_old, own->last_old_recording);
    for (int i = 0; i < count; i++) {
        const int result = sqlite3_bind_value(own->insert, i + 1, sqlite3_column_value(row, i));
        WS_TRY(ws_sql_check(own->store, result, error));
    }
    const int result = sqlite3_step(own->insert);
    own->count += sqlite3_stmt_readonly(own->insert) ? result == SQLITE_ROW
                                                     : sqlite3_changes(own->store->connection);
    return ws_sql_check(own->store, result, error);
}

/* Runs `insert` here for each row of `select` there. `count`, which may be null, takes the
 * rows that it changed or found. :last_old_recording comes after the other parameters. */
[[nodiscard]] static int copy(merge *own, ws_store *other, const char *select, const char *insert,
                              int64_t *count, ws_error *error) {
    const int result =
        sqlite3_prepare_v2(own->store->connection, insert, -1, &own->insert, nullptr);
    WS_TRY(ws_sql_check(own->store, result, error));
    own->count = 0;
    const int status = ws_sql_each(other, select, nullptr, insert_row, own, error);
    sqlite3_finalize(own->insert);
    if (count) {
        *count = own->count;
    }
    return status;
}

[[nodiscard]] static int trim_singer(void *store, sqlite3_stmt *row, ws_error *error) {
    return ws_store_trim_audio(store, sqlite3_column_int64(row, 0), error);
}

[[nodiscard]] static int merge_singers(merge *own, ws_store *other, ws_merged *merged,
                                       ws_error *error) {
    WS_TRY(ws_sql_integer(own->store, "SELECT max(id) FROM recordings", nullptr,
                          &own->last_old_recording, error));
    WS_TRY(copy(own, other, SELECT_RECORDINGS,
                "INSERT INTO singers (name, folded_name) SELECT ?8, ?1"
                " WHERE" SINGER " IS NULL AND NOT EXISTS" HOLDERS,
                &merged->singers, error));
    WS_TRY(copy(own, other, SELECT_RECORDINGS,
                "INSERT OR IGNORE INTO recordings"
                " (singer_id, content_hash, duration_s, level, song, source, voice_s)"
                " SELECT" SINGER ", ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS" HOLDERS,
                &merged->recordings, error));
    WS_TRY(copy(own, other, SELECT_RECORDINGS,
                "SELECT ?4 WHERE (SELECT count(*) AND NOT total(singer_id IS" SINGER
                ") FROM" HOLDERS ")",
                &merged->disputed, error));
    WS_TRY(copy(own, other,
                "SELECT singers.folded_name, former_names.folded_name"
                " FROM former_names JOIN singers ON id = singer_id",
                "INSERT OR IGNORE INTO former_names SELECT ?2," SINGER, nullptr, error));
    WS_TRY(copy(own, other,
                "SELECT folded_name, content_hash, first_sample, sample_count, rank, peak, flac"
                " FROM audio" OF_RECORDINGS,
                "INSERT INTO audio (recording_id, first_sample, sample_count, rank, peak, flac)"
                " SELECT id, ?3, ?4, ?5, ?6, ?7" IF_NEW,
                nullptr, error));
    WS_TRY(copy(own, other,
                "SELECT folded_name, content_hash, weights_id, embedding"
                " FROM embeddings" OF_RECORDINGS,
                "INSERT INTO embeddings SELECT id, ?3, ?4" IF_NEW, nullptr, error));
    WS_TRY(copy(own, other,
                "SELECT folded_name, content_hash, written_midi, sung_midi, miss_in_key"
                " FROM note_errors" OF_RECORDINGS,
                "INSERT INTO note_errors SELECT id, ?3, ?4, ?5" IF_NEW, nullptr, error));
    return ws_sql_each(own->store, "SELECT DISTINCT singer_id FROM recordings WHERE id > ?",
                       WS_SQL_VALUES(WS_SQL_INTEGER(own->last_old_recording)), trim_singer,
                       own->store, error);
}

[[nodiscard]] static int compare_track(void *context, const ws_track_row *held, ws_error *) {
    merge *own = context;
    const bool renews = strcmp(own->track->weights_id, own->weights_id) == 0 &&
                        strcmp(held->weights_id, own->weights_id) != 0;
    own->is_outdone = held->modified_ns > own->track->modified_ns ||
                      (held->modified_ns == own->track->modified_ns && !renews);
    return 0;
}

/* Drops what is left of the last file's earlier tracks, as when it has gained a cue sheet. */
[[nodiscard]] static int end_file(merge *own, ws_error *error) {
    WS_FREED char *path = WS_TAKE(own->path);
    WS_FREED char *stamp = WS_TAKE(own->stamp);
    return path && stamp && !own->is_outdone
               ? ws_store_remove_tracks(own->store, path, stamp, error)
               : 0;
}

[[nodiscard]] static int merge_track(void *context, const ws_track_row *track, ws_error *error) {
    merge *own = context;
    if (!own->path || strcmp(own->path, track->path) != 0) {
        WS_TRY(end_file(own, error));
        if (!(own->path = strdup(track->path)) || !(own->stamp = strdup(track->stamp))) {
            return ws_fail_memory(error);
        }
        own->track = track;
        own->is_outdone = false;
        WS_TRY(ws_store_tracks_at(own->store, track->path, compare_track, own, error));
    }
    ws_track_row taken = *track;
    own->count += !own->is_outdone;
    return own->is_outdone ? 0 : ws_store_put_track(own->store, &taken, error);
}

[[nodiscard]] static int merge_all(merge *own, ws_store *other, ws_merged *merged,
                                   ws_error *error) {
    WS_TRY(merge_singers(own, other, merged, error));
    WS_TRY(copy(own, other, "SELECT name, folded_name, content_hash, kind, notes FROM tunes",
                "INSERT OR IGNORE INTO tunes (name, folded_name, content_hash, kind, notes)"
                " VALUES (?, ?, ?, ?, ?)",
                &merged->tunes, error));
    own->count = 0;
    WS_TRY(ws_store_each_track(other, nullptr, merge_track, own, error));
    WS_TRY(end_file(own, error));
    merged->tracks = own->count;
    return copy(own, other,
                "SELECT path, number, folded_name, name, sings, at_s"
                " FROM marks JOIN tracks ON id = track_id",
                "INSERT OR IGNORE INTO marks SELECT id, ?3, ?4, ?5, ?6 FROM tracks"
                " WHERE path = ?1 AND number = ?2",
                nullptr, error);
}

[[nodiscard]] static int write_all(merge *own, ws_store *other, ws_merged *merged,
                                   ws_error *error) {
    WS_TRY(ws_store_begin_write(own->store, error));
    const int status = ws_store_end(own->store, merge_all(own, other, merged, error), error);
    free(own->path);
    free(own->stamp);
    return status;
}

int ws_store_merge(ws_store *store, ws_store *other, const char *weights_id, ws_merged *merged,
                   ws_error *error) {
    merge own = {.store = store, .weights_id = weights_id};
    WS_TRY(ws_store_begin_read(other, error));
    return ws_store_end(other, write_all(&own, other, merged, error), error);
}
