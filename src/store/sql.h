/* Statements, for the files of src/store. */
#ifndef WS_STORE_SQL_H
#define WS_STORE_SQL_H

#include "store/connection.h"

#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

/* A parameter. Null text becomes SQL's NULL. */
typedef struct {
    int type;
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} ws_sql_value;

#define WS_SQL_INTEGER(value) ((ws_sql_value){SQLITE_INTEGER, .integer = (int64_t)(value)})
#define WS_SQL_REAL(value) ((ws_sql_value){SQLITE_FLOAT, .real = (value)})
#define WS_SQL_TEXT(value) ((ws_sql_value){SQLITE_TEXT, .bytes = (value)})
#define WS_SQL_BLOB(value, length) ((ws_sql_value){SQLITE_BLOB, .bytes = (value), .size = (length)})
/* The parameters of one statement, in order. Pass null for none. */
#define WS_SQL_VALUES(...) ((const ws_sql_value[]){__VA_ARGS__, {}})

typedef int ws_sql_row(void *context, sqlite3_stmt *row, ws_error *error);

/* Runs one statement and calls `on_row`, which may be null, for each row. */
[[nodiscard]] int ws_sql_each(ws_store *store, const char *sql, const ws_sql_value *values,
                              ws_sql_row *on_row, void *context, ws_error *error);
[[nodiscard]] int ws_sql_run(ws_store *store, const char *sql, const ws_sql_value *values,
                             ws_error *error);
/* The first column of the last row, or 0 if there is none: for counts and `RETURNING id`. */
[[nodiscard]] int ws_sql_integer(ws_store *store, const char *sql, const ws_sql_value *values,
                                 int64_t *integer, ws_error *error);
/* A column as text, and "" for NULL. It lasts until the next row. */
const char *ws_sql_text(sqlite3_stmt *row, int column);

/* Turns a result of SQLite's into 0, or a failure with a sentence. */
[[nodiscard]] int ws_sql_check(ws_store *store, int result, ws_error *error);
#define ws_store_fail_damaged(store, error, what)                                                  \
    ws_fail((error), WHOSINGS_ERROR_DATABASE, "the database %s is damaged: %s",                    \
            ws_store_path(store), (what))

#endif
