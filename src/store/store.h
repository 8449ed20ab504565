/* The database: one SQLite file, private to its owner. One thread at a time may use a store. */
#ifndef WS_STORE_STORE_H
#define WS_STORE_STORE_H

#include "store/connection.h"

/* With `path` null, opens $WHOSINGS_DB, or else whosings/whosings.db under $XDG_DATA_HOME. A file
 * that does not exist reads as an empty database, and is made by the first write, which also
 * brings an older format up to date. One that is not
 * ours, is damaged or has a newer format is refused and left as it is. `cancel`, which may be null,
 * ends a wait for another process's lock. */
[[nodiscard]] int ws_store_open(const char *path, const ws_cancel *cancel, ws_store **store,
                                ws_error *error);
void ws_store_close(ws_store *store);
WS_DEFINE_OWNED(ws_store, ws_store_close)

/* The path that opening would use, for the caller to free. */
[[nodiscard]] int ws_store_choose_path(const char *given, char **path, ws_error *error);
/* Whether a file's header marks it as a whosings database, of any format. */
[[nodiscard]] int ws_store_recognise(const char *path, bool *is_database, ws_error *error);
bool ws_store_exists(const ws_store *store);
/* False if the file exists and this process may not change it. */
bool ws_store_is_writable(const ws_store *store);

/* Transactions, which do not nest. Every change is made inside a write. A read gives several
 * queries one state of the database. */
[[nodiscard]] int ws_store_begin_write(ws_store *store, ws_error *error);
[[nodiscard]] int ws_store_begin_read(ws_store *store, ws_error *error);
/* Commits if `status` is 0, and otherwise rolls back. Returns the first failure:
 * `return ws_store_end(store, change_things(store, error), error);` */
[[nodiscard]] int ws_store_end(ws_store *store, int status, ws_error *error);

#endif
