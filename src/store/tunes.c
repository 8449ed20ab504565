/* A note is kept as three little-endian 32-bit numbers: its onset and offset in milliseconds, and
 * its pitch in cents above MIDI note 0. */
#include "store/tunes.h"

#include "base/hash.h"
#include "store/sql.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

constexpr int NOTE_SIZE = 12;
constexpr int MAX_CENTS = 12800;

[[nodiscard]] static int insert(ws_store *store, const ws_tune_row *tune, const ws_bytes *blob,
                                bool *is_new, ws_error *error) {
    ws_hash hash;
    int64_t id;
    WS_TRY(ws_hash_bytes(blob->items, blob->count, &hash, error));
    WS_TRY(ws_sql_integer(
        store,
        "INSERT INTO tunes (name, folded_name, content_hash, kind, notes)"
        " VALUES (coalesce((SELECT name FROM tunes WHERE folded_name = fold(?1)), ?1),"
        " fold(?1), ?2, ?3, ?4) ON CONFLICT DO NOTHING RETURNING id",
        WS_SQL_VALUES(WS_SQL_TEXT(tune->name), WS_SQL_TEXT(hash.text), WS_SQL_TEXT(tune->kind),
                      WS_SQL_BLOB(blob->items, blob->count)),
        &id, error));
    *is_new = id != 0;
    return 0;
}

int ws_store_add_tune(ws_store *store, const ws_tune_row *tune, bool *is_new, ws_error *error) {
    ws_bytes blob = {};
    WS_TRY(ws_array_append(&blob, nullptr, tune->notes.count * NOTE_SIZE, error));
    for (size_t i = 0; i < tune->notes.count; i++) {
        const ws_note *note = &tune->notes.items[i];
        AV_WL32(blob.items + i * NOTE_SIZE, lrint(1000 * note->onset_s));
        AV_WL32(blob.items + i * NOTE_SIZE + 4, lrint(1000 * note->offset_s));
        AV_WL32(blob.items + i * NOTE_SIZE + 8, lrintf(100 * note->midi));
    }
    const int status = insert(store, tune, &blob, is_new, error);
    ws_array_free(&blob);
    return status;
}

typedef struct {
    ws_store *store;
    ws_tune_visit *visit;
    void *context;
    ws_tune_row tune;
} tune_reader;

[[nodiscard]] static int read_tune(void *context, sqlite3_stmt *row, ws_error *error) {
    tune_reader *reader = context;
    const unsigned char *blob = sqlite3_column_blob(row, 2);
    const size_t size = (size_t)sqlite3_column_bytes(row, 2);
    ws_notes *notes = &reader->tune.notes;
    notes->count = 0;
    WS_TRY(ws_array_reserve(notes, size / NOTE_SIZE, error));
    for (size_t at = 0; at + NOTE_SIZE <= size && AV_RL32(blob + at + 8) <= MAX_CENTS;
         at += NOTE_SIZE) {
        notes->items[notes->count++] = (ws_note){.onset_s = AV_RL32(blob + at) * 1e-3,
                                                 .offset_s = AV_RL32(blob + at + 4) * 1e-3,
                                                 .midi = (float)AV_RL32(blob + at + 8) / 100};
    }
    if (size == 0 || notes->count * NOTE_SIZE != size) {
        return ws_store_fail_damaged(reader->store, error, "a tune's notes cannot be read");
    }
    reader->tune.name = ws_sql_text(row, 0);
    reader->tune.kind = ws_sql_text(row, 1);
    return reader->visit(reader->context, &reader->tune, error);
}

int ws_store_each_tune(ws_store *store, ws_tune_visit *visit, void *context, ws_error *error) {
    tune_reader reader = {.store = store, .visit = visit, .context = context};
    const int status =
        ws_sql_each(store, "SELECT name, kind, notes FROM tunes ORDER BY folded_name, content_hash",
                    nullptr, read_tune, &reader, error);
    ws_array_free(&reader.tune.notes);
    return status;
}

[[nodiscard]] static int require_tunes(ws_store *store, const char *const *names, size_t count,
                                       ws_error *error) {
    for (size_t i = 0; i < count; i++) {
        int64_t id;
        WS_TRY(ws_sql_integer(store, "SELECT id FROM tunes WHERE folded_name = fold(?)",
                              WS_SQL_VALUES(WS_SQL_TEXT(names[i])), &id, error));
        if (!id) {
            return ws_fail(error, WHOSINGS_ERROR_DATABASE, "there is no tune \"%s\" in %s",
                           names[i], ws_store_path(store));
        }
    }
    return 0;
}

int ws_store_remove_tunes(ws_store *store, const char *const *names, size_t count,
                          ws_error *error) {
    WS_TRY(require_tunes(store, names, count, error));
    WS_TRY(ws_store_begin_write(store, error));
    int status = 0;
    for (size_t i = 0; !status && i < count; i++) {
        status = ws_sql_run(store, "DELETE FROM tunes WHERE folded_name = fold(?)",
                            WS_SQL_VALUES(WS_SQL_TEXT(names[i])), error);
    }
    return ws_store_end(store, status, error);
}
