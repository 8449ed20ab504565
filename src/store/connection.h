/* What a store holds. Only store.c changes it. */
#ifndef WS_STORE_CONNECTION_H
#define WS_STORE_CONNECTION_H

#include "base/cancel.h"

typedef struct {
    char *path;
    /* To an empty database in memory, until the file has our tables. It changes with the first
     * write, so do not keep it. Its SQL has the function fold(name), which is ws_text_fold. */
    struct sqlite3 *connection;
    bool exists;
    bool is_old;     /* it has format 1, and views stand in for what that lacks */
    bool is_checked; /* for damage */
    const ws_cancel *cancel;
} ws_store;

static inline const char *ws_store_path(const ws_store *store) {
    return store->path;
}

#endif
