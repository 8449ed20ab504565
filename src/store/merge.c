/* Rows are matched by what they hold, never by their ids, so a second merge finds nothing new. */
#include "store/merge.h"

#include "store/recordings.h"
#include "store/sql.h"
#include "store/tracks.h"

#include <string.h>

/* A recording, as its singer's folded name and its content hash. */
#define OF_RECORDINGS                                                                              \
    " JOIN recordings ON recordings.id = recording_id JOIN singers ON singers.id = singer_id"
/* That recording here, if this merge has added it. */
#define IF_NEW                                                                                     \
    " FROM recordings WHERE singer_id = (SELECT id FROM singers WHERE folded_name = ?1)"           \
    " AND content_hash = ?2 AND id > :last_old_recording"

typedef struct {
    ws_store *store;
    const char *weights_id;
    int64_t last_old_recording;
    sqlite3_stmt *insert;
    int64_t count;
    const ws_track_row *track;
    bool is_outdone;
} merge;

[[nodiscard]] static int insert_row(void *context, sqlite3_stmt *row, ws_error *error) {
    merge *own = context;
    sqlite3_reset(own->insert);
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const int result = sqlite3_bind_value(own->insert, i + 1, sqlite3_column_value(row, i));
        WS_TRY(ws_sql_check(own->store, result, error));
    }
    WS_TRY(ws_sql_check(own->store, sqlite3_step(own->insert), error));
    own->count += sqlite3_changes(ws_store_connection(own->store));
    return 0;
}

/* Runs `insert` here for each row of `select` there. `count` may be null. */
[[nodiscard]] static int copy(merge *own, ws_store *other, const char *select, const char *insert,
                              int64_t *count, ws_error *error) {
    const int result =
        sqlite3_prepare_v2(ws_store_connection(own->store), insert, -1, &own->insert, nullptr);
    WS_TRY(ws_sql_check(own->store, result, error));
    const int last_old = sqlite3_bind_parameter_index(own->insert, ":last_old_recording");
    if (last_old) {
        sqlite3_bind_int64(own->insert, last_old, own->last_old_recording);
    }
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
    WS_TRY(copy(own, other, "SELECT name, folded_name FROM singers",
                "INSERT OR IGNORE INTO singers (name, folded_name) VALUES (?, ?)", &merged->singers,
                error));
    WS_TRY(copy(own, other,
                "SELECT folded_name, content_hash, song, source, duration_s, voice_s"
                " FROM recordings JOIN singers ON singers.id = singer_id",
                "INSERT OR IGNORE INTO recordings"
                " (singer_id, content_hash, song, source, duration_s, voice_s)"
                " SELECT id, ?2, ?3, ?4, ?5, ?6 FROM singers WHERE folded_name = ?1",
                &merged->recordings, error));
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

[[nodiscard]] static int merge_track(void *context, const ws_track_row *track, ws_error *error) {
    merge *own = context;
    own->track = track;
    own->is_outdone = false;
    WS_TRY(ws_store_track_at(own->store, track->path, compare_track, own, error));
    own->count += !own->is_outdone;
    return own->is_outdone ? 0 : ws_store_put_track(own->store, track, error);
}

[[nodiscard]] static int merge_all(merge *own, ws_store *other, ws_merged *merged,
                                   ws_error *error) {
    WS_TRY(merge_singers(own, other, merged, error));
    WS_TRY(copy(own, other, "SELECT name, folded_name, content_hash, kind, notes FROM tunes",
                "INSERT OR IGNORE INTO tunes (name, folded_name, content_hash, kind, notes)"
                " VALUES (?, ?, ?, ?, ?)",
                &merged->tunes, error));
    own->count = 0;
    WS_TRY(ws_store_each_track(other, merge_track, own, error));
    merged->tracks = own->count;
    return 0;
}

int ws_store_merge(ws_store *store, ws_store *other, const char *weights_id, ws_merged *merged,
                   ws_error *error) {
    merge own = {.store = store, .weights_id = weights_id};
    WS_TRY(ws_store_begin_read(other, error));
    int status = ws_store_begin_write(store, error);
    status = status ? status : ws_store_end(store, merge_all(&own, other, merged, error), error);
    return ws_store_end(other, status, error);
}
