#include "store/recordings.h"

#include "store/sql.h"

#include <float.h>
#include <libavutil/avstring.h>
#include <string.h>

/* Decoders differ in how much of a codec's padding they drop. */
constexpr double DURATION_TOLERANCE_S = 0.15;
constexpr double LEVEL_TOLERANCE = 0.01;

[[nodiscard]] static int add_pieces(ws_store *store, int64_t id, const ws_excerpt *excerpt,
                                    ws_error *error) {
    for (size_t i = 0; i < excerpt->pieces.count; i++) {
        const ws_piece *piece = &excerpt->pieces.items[i];
        WS_TRY(ws_sql_run(
            store,
            "INSERT INTO audio (recording_id, first_sample, sample_count, rank, peak, flac)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_INTEGER(piece->first_sample),
                          WS_SQL_INTEGER(piece->sample_count), WS_SQL_INTEGER(piece->rank),
                          WS_SQL_REAL(piece->peak), WS_SQL_BLOB(piece->flac, piece->flac_size)),
            error));
    }
    return 0;
}

int ws_store_add_recording(ws_store *store, int64_t singer_id, const char *source, const char *song,
                           const ws_excerpt *excerpt, int64_t *id, ws_error *error) {
    WS_TRY(ws_sql_integer(
        store,
        "INSERT INTO recordings (singer_id, content_hash, song, source, duration_s, voice_s, level)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
        WS_SQL_VALUES(WS_SQL_INTEGER(singer_id), WS_SQL_TEXT(excerpt->content_hash.text),
                      WS_SQL_TEXT(song), WS_SQL_TEXT(source), WS_SQL_REAL(excerpt->duration_s),
                      WS_SQL_REAL(excerpt->voice_s), WS_SQL_REAL(excerpt->level)),
        id, error));
    return add_pieces(store, *id, excerpt, error);
}

int ws_store_restore_audio(ws_store *store, int64_t id, const ws_excerpt *excerpt,
                           ws_error *error) {
    int64_t has_room = 0;
    WS_TRY(ws_sql_integer(
        store,
        "SELECT NOT total(recording_id = ?1) AND total(sample_count) <= ?2"
        " FROM recordings JOIN audio ON recording_id = recordings.id"
        " WHERE singer_id = (SELECT singer_id FROM recordings WHERE id = ?1)",
        WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_INTEGER(WS_KEPT_SIZE - WS_PIECE_SIZE)), &has_room,
        error));
    return has_room ? add_pieces(store, id, excerpt, error) : 0;
}

int ws_store_kept_s(ws_store *store, int64_t id, double *kept_s, ws_error *error) {
    int64_t size = 0;
    WS_TRY(ws_sql_integer(store, "SELECT sum(sample_count) FROM audio WHERE recording_id = ?",
                          WS_SQL_VALUES(WS_SQL_INTEGER(id)), &size, error));
    *kept_s = (double)size / WS_SAMPLE_RATE;
    return 0;
}

int ws_store_trim_audio(ws_store *store, int64_t singer_id, ws_error *error) {
    return ws_sql_run(
        store,
        "DELETE FROM audio WHERE id IN (SELECT id FROM ("
        " SELECT audio.id,"
        " sum(sample_count) OVER (ORDER BY rank, voice_s DESC, content_hash) AS running_size"
        " FROM recordings JOIN audio ON recording_id = recordings.id WHERE singer_id = ?"
        ") WHERE running_size > ?)",
        WS_SQL_VALUES(WS_SQL_INTEGER(singer_id), WS_SQL_INTEGER(WS_KEPT_SIZE)), error);
}

/* Runs a statement that takes a recording from its singer. */
[[nodiscard]] static int take_away(ws_store *store, const char *sql, const ws_sql_value *values,
                                   ws_error *error) {
    int64_t singer_id = 0;
    WS_TRY(ws_sql_integer(store, "SELECT singer_id FROM recordings WHERE id = ?",
                          WS_SQL_VALUES(values[0]), &singer_id, error));
    WS_TRY(ws_sql_run(store, sql, values, error));
    return ws_sql_run(store,
                      "DELETE FROM singers WHERE id = ?1"
                      " AND NOT EXISTS (SELECT 1 FROM recordings WHERE singer_id = ?1)",
                      WS_SQL_VALUES(WS_SQL_INTEGER(singer_id)), error);
}

int ws_store_remove_recording(ws_store *store, int64_t id, ws_error *error) {
    return take_away(store, "DELETE FROM recordings WHERE id = ?",
                     WS_SQL_VALUES(WS_SQL_INTEGER(id)), error);
}

/* It replaces any copy that the singer has. */
int ws_store_move_recording(ws_store *store, int64_t id, int64_t singer_id, ws_error *error) {
    return take_away(store, "UPDATE OR REPLACE recordings SET singer_id = ?2 WHERE id = ?1",
                     WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_INTEGER(singer_id)), error);
}

typedef struct {
    ws_enrolled_visit *visit;
    void *context;
    ws_similar_visit *visit_similar;
} visitor;

[[nodiscard]] static int read_similar(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    ws_similar_recording similar = {.id = sqlite3_column_int64(row, 0),
                                    .singer_id = sqlite3_column_int64(row, 2),
                                    .source = ws_sql_text(row, 3),
                                    .level = sqlite3_column_double(row, 4),
                                    .first_sample = sqlite3_column_int64(row, 5),
                                    .peak = sqlite3_column_double(row, 6)};
    av_strlcpy(similar.content_hash.text, ws_sql_text(row, 1), sizeof similar.content_hash.text);
    return to->visit_similar(to->context, &similar, error);
}

int ws_store_each_similar(ws_store *store, const ws_excerpt *excerpt, ws_similar_visit *visit,
                          void *context, ws_error *error) {
    return ws_sql_each(
        store,
        "SELECT recordings.id, content_hash, singer_id, source, level, first_sample, peak"
        " FROM recordings LEFT JOIN audio ON recording_id = recordings.id AND rank = 0"
        " WHERE content_hash = ?1 OR (duration_s BETWEEN ?2 - ?3 AND ?2 + ?3"
        "  AND coalesce(abs(level - ?4) <= ?4 * (?5 + abs(duration_s - ?2) / ?2), true))"
        " ORDER BY content_hash != ?1, recordings.id",
        WS_SQL_VALUES(WS_SQL_TEXT(excerpt->content_hash.text), WS_SQL_REAL(excerpt->duration_s),
                      WS_SQL_REAL(DURATION_TOLERANCE_S), WS_SQL_REAL(excerpt->level),
                      WS_SQL_REAL(LEVEL_TOLERANCE)),
        read_similar, &(visitor){.context = context, .visit_similar = visit}, error);
}

[[nodiscard]] static int read_enrolled(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    ws_enrolled_row enrolled = {.id = sqlite3_column_int64(row, 0),
                                .singer_id = sqlite3_column_int64(row, 2),
                                .singer = ws_sql_text(row, 3),
                                .song = (const char *)sqlite3_column_text(row, 4),
                                .embedding = sqlite3_column_blob(row, 5)};
    enrolled.embedding_size = (size_t)sqlite3_column_bytes(row, 5);
    av_strlcpy(enrolled.content_hash.text, ws_sql_text(row, 1), sizeof enrolled.content_hash.text);
    return to->visit(to->context, &enrolled, error);
}

#define ENROLLED(condition)                                                                        \
    "SELECT recordings.id, content_hash, singer_id, name, song, embedding"                         \
    " FROM singers CROSS JOIN recordings ON singer_id = singers.id"                                \
    " LEFT JOIN embeddings ON embeddings.recording_id = recordings.id AND weights_id = ?"          \
    " WHERE " condition " AND (embedding IS NOT NULL"                                              \
    " OR EXISTS (SELECT 1 FROM audio WHERE audio.recording_id = recordings.id))"                   \
    " ORDER BY folded_name, song, content_hash"

int ws_store_each_enrolled(ws_store *store, const char *weights_id, const ws_singer_ids *only,
                           ws_enrolled_visit *visit, void *context, ws_error *error) {
    visitor to = {visit, .context = context};
    const ws_sql_value weights = WS_SQL_TEXT(weights_id);
    if (!only) {
        return ws_sql_each(store, ENROLLED("true"), WS_SQL_VALUES(weights), read_enrolled, &to,
                           error);
    }
    for (size_t i = 0; i < only->count; i++) {
        WS_TRY(ws_sql_each(store, ENROLLED("singers.id = ?"),
                           WS_SQL_VALUES(weights, WS_SQL_INTEGER(only->items[i])), read_enrolled,
                           &to, error));
    }
    return 0;
}

typedef struct {
    ws_store *store;
    ws_pieces *pieces;
} piece_reader;

[[nodiscard]] static int read_piece(void *context, sqlite3_stmt *row, ws_error *error) {
    const piece_reader *reader = context;
    ws_pieces *pieces = reader->pieces;
    const void *flac = sqlite3_column_blob(row, 4);
    ws_piece piece = {sqlite3_column_int64(row, 0), (size_t)sqlite3_column_int64(row, 1),
                      (size_t)sqlite3_column_int64(row, 2), sqlite3_column_double(row, 3),
                      .flac_size = (size_t)sqlite3_column_bytes(row, 4)};
    if (!(piece.peak > 0 && piece.peak < FLT_MAX / 2)) {
        return ws_store_fail_damaged(reader->store, error,
                                     "the level of a piece of audio is wrong");
    }
    WS_TRY(ws_array_reserve(pieces, 1, error));
    piece.flac = malloc(piece.flac_size + 1);
    if (!piece.flac) {
        return ws_fail_memory(error);
    }
    if (flac) {
        memcpy(piece.flac, flac, piece.flac_size);
    }
    pieces->items[pieces->count++] = piece;
    return 0;
}

int ws_store_read_pieces(ws_store *store, int64_t id, const ws_hash *content_hash,
                         bool is_best_only, ws_pieces *pieces, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT first_sample, sample_count, rank, peak, flac"
                       " FROM recordings JOIN audio ON recording_id = recordings.id"
                       " WHERE recordings.id = ? AND content_hash = ?"
                       " AND (rank = 0 OR NOT ?) ORDER BY first_sample",
                       WS_SQL_VALUES(WS_SQL_INTEGER(id), WS_SQL_TEXT(content_hash->text),
                                     WS_SQL_INTEGER(is_best_only)),
                       read_piece, &(piece_reader){store, pieces}, error);
}

int ws_store_put_embedding(ws_store *store, int64_t id, const ws_hash *content_hash,
                           const char *weights_id, const void *bytes, size_t size,
                           ws_error *error) {
    return ws_sql_run(store,
                      "INSERT OR REPLACE INTO embeddings (recording_id, weights_id, embedding)"
                      " SELECT id, ?, ? FROM recordings WHERE id = ? AND content_hash = ?",
                      WS_SQL_VALUES(WS_SQL_TEXT(weights_id), WS_SQL_BLOB(bytes, size),
                                    WS_SQL_INTEGER(id), WS_SQL_TEXT(content_hash->text)),
                      error);
}

int ws_store_data_version(ws_store *store, int64_t *version, ws_error *error) {
    return ws_sql_integer(store, "PRAGMA data_version", nullptr, version, error);
}
