#include "store/note_errors.h"

#include "store/sql.h"

int ws_store_put_note_errors(ws_store *store, int64_t recording_id, const ws_intonation *intonation,
                             ws_error *error) {
    if (intonation->sung_count) {
        WS_TRY(ws_sql_run(store, "DELETE FROM note_errors WHERE recording_id = ?",
                          WS_SQL_VALUES(WS_SQL_INTEGER(recording_id)), error));
    }
    for (size_t i = intonation->first; i < intonation->end; i++) {
        const ws_note_error *note = &intonation->notes.items[i];
        if (note->sung.midi > 0) {
            WS_TRY(ws_sql_run(store,
                              "INSERT INTO note_errors (recording_id, written_midi, sung_midi,"
                              " miss_in_key) VALUES (?, ?, ?, ?)",
                              WS_SQL_VALUES(WS_SQL_INTEGER(recording_id),
                                            WS_SQL_INTEGER(note->written.midi),
                                            WS_SQL_REAL(note->sung.midi),
                                            WS_SQL_REAL(ws_miss_in_key(intonation, note))),
                              error));
        }
    }
    return 0;
}

[[nodiscard]] static int read_note(void *model, sqlite3_stmt *row, ws_error *) {
    ws_error_model_add_note(model, sqlite3_column_int(row, 0), sqlite3_column_double(row, 1),
                            sqlite3_column_double(row, 2));
    return 0;
}

int ws_store_singer_errors(ws_store *store, const char *singer, ws_error_model *model,
                           ws_error *error) {
    *model = (ws_error_model){};
    return ws_sql_each(store,
                       "SELECT written_midi, sung_midi, miss_in_key FROM note_errors"
                       " JOIN recordings ON recordings.id = recording_id"
                       " JOIN singers ON singers.id = singer_id WHERE folded_name = fold(?)",
                       WS_SQL_VALUES(WS_SQL_TEXT(singer)), read_note, model, error);
}

int ws_store_recording_errors(ws_store *store, int64_t recording_id, ws_error_model *model,
                              ws_error *error) {
    *model = (ws_error_model){};
    return ws_sql_each(
        store,
        "SELECT written_midi, sung_midi, miss_in_key FROM note_errors WHERE recording_id = ?",
        WS_SQL_VALUES(WS_SQL_INTEGER(recording_id)), read_note, model, error);
}
