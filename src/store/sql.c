#include "store/sql.h"

int ws_sql_check(ws_store *store, int result, ws_error *error) {
    const char *cause;
    switch (result & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return 0;
    case SQLITE_NOMEM:
        return ws_fail_memory(error);
    case SQLITE_NOTADB:
        return ws_fail(error, WHOSINGS_ERROR_DATABASE, "%s is not a whosings database",
                       ws_store_path(store));
    case SQLITE_CORRUPT:
        cause = "is damaged";
        break;
    case SQLITE_READONLY:
        cause = "is read-only, or in a folder that is";
        break;
    case SQLITE_FULL:
        cause = "cannot grow: the disk is full";
        break;
    case SQLITE_BUSY:
        cause = "is locked by another process";
        break;
    default:
        return ws_fail(error, WHOSINGS_ERROR_DATABASE, "the database %s cannot be used: %s",
                       ws_store_path(store), sqlite3_errmsg(store->connection));
    }
    return ws_fail(error, WHOSINGS_ERROR_DATABASE, "the database %s %s", ws_store_path(store),
                   cause);
}

static int bind(sqlite3_stmt *statement, int index, const ws_sql_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, index, value->bytes ? value->bytes : "", value->size,
                                   SQLITE_STATIC);
    }
}

int ws_sql_each(ws_store *store, const char *sql, const ws_sql_value *values, ws_sql_row *on_row,
                void *context, ws_error *error) {
    sqlite3_stmt *statement;
    int result = sqlite3_prepare_v2(store->connection, sql, -1, &statement, nullptr);
    for (int i = 0; result == SQLITE_OK && values && values[i].type; i++) {
        result = bind(statement, i + 1, &values[i]);
    }
    int status = 0;
    while (!status && (result == SQLITE_OK || result == SQLITE_ROW)) {
        result = sqlite3_step(statement);
        if (result == SQLITE_ROW && on_row) {
            status = on_row(context, statement, error);
        }
    }
    status = status ? status : ws_sql_check(store, result, error);
    sqlite3_finalize(statement);
    return status;
}

int ws_sql_run(ws_store *store, const char *sql, const ws_sql_value *values, ws_error *error) {
    return ws_sql_each(store, sql, values, nullptr, nullptr, error);
}

[[nodiscard]] static int take_integer(void *integer, sqlite3_stmt *row, ws_error *) {
    *(int64_t *)integer = sqlite3_column_int64(row, 0);
    return 0;
}

int ws_sql_integer(ws_store *store, const char *sql, const ws_sql_value *values, int64_t *integer,
                   ws_error *error) {
    *integer = 0;
    return ws_sql_each(store, sql, values, take_integer, integer, error);
}

const char *ws_sql_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}
