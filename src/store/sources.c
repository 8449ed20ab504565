#include "store/sources.h"

#include "store/sql.h"

typedef struct {
    ws_source_visit *visit;
    void *context;
} visitor;

[[nodiscard]] static int read_source(void *context, sqlite3_stmt *row, ws_error *error) {
    const visitor *to = context;
    return to->visit(to->context, ws_sql_text(row, 0), sqlite3_column_int(row, 1), error);
}

int ws_store_each_source(ws_store *store, ws_source_visit *visit, void *context, ws_error *error) {
    return ws_sql_each(store,
                       "SELECT path, true FROM tracks"
                       " UNION ALL SELECT DISTINCT source, false FROM recordings",
                       nullptr, read_source, &(visitor){visit, context}, error);
}
