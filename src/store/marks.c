#include "store/marks.h"

#include "store/sql.h"

#include <math.h>

[[nodiscard]] static int read_mark(void *context, sqlite3_stmt *row, ws_error *error) {
    ws_marks *marks = context;
    const ws_mark mark = {
        sqlite3_column_int64(row, 0), ws_strings_keep(&marks->names, strdup(ws_sql_text(row, 1))),
        sqlite3_column_int(row, 2),
        sqlite3_column_type(row, 3) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 3)};
    return mark.name ? ws_array_push(&marks->list, mark, error) : ws_fail_memory(error);
}

int ws_store_read_marks(ws_store *store, const char *name, ws_marks *marks, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT track_id, name, sings, at_s FROM marks"
                       " WHERE ?1 IS NULL OR folded_name = fold(?1) ORDER BY track_id, folded_name",
                       WS_SQL_VALUES(WS_SQL_TEXT(name)), read_mark, marks, error);
}

void ws_marks_free(ws_marks *marks) {
    ws_array_free(&marks->list);
    ws_strings_free(&marks->names);
}

const ws_mark *ws_marks_of(const ws_marks *marks, int64_t track_id, size_t *count) {
    size_t first = 0;
    for (size_t end = marks->list.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const bool is_before = marks->list.items[middle].track_id < track_id;
        first = is_before ? middle + 1 : first;
        end = is_before ? end : middle;
    }
    *count = 0;
    while (first + *count < marks->list.count &&
           marks->list.items[first + *count].track_id == track_id) {
        ++*count;
    }
    return *count ? &marks->list.items[first] : nullptr;
}

/* SQLite stores NaN as NULL. */
int ws_store_put_mark(ws_store *store, const ws_mark *mark, ws_error *error) {
    return ws_sql_run(store, "INSERT OR REPLACE INTO marks VALUES (?1, fold(?2), ?2, ?3, ?4)",
                      WS_SQL_VALUES(WS_SQL_INTEGER(mark->track_id), WS_SQL_TEXT(mark->name),
                                    WS_SQL_INTEGER(mark->sings), WS_SQL_REAL(mark->at_s)),
                      error);
}

int ws_store_remove_mark(ws_store *store, int64_t track_id, const char *name, ws_error *error) {
    return ws_sql_run(store, "DELETE FROM marks WHERE track_id = ? AND folded_name = fold(?)",
                      WS_SQL_VALUES(WS_SQL_INTEGER(track_id), WS_SQL_TEXT(name)), error);
}
