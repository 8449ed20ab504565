/* One file on its way into the index. Each step does as little as it can: a file whose stamp is
 * known is not opened, and one whose sound is known is not heard. */
#ifndef WS_CATALOG_INDEX_ENTRY_H
#define WS_CATALOG_INDEX_ENTRY_H

#include "base/pool.h"
#include "catalog/albums.h"
#include "catalog/catalog.h"
#include "store/tracks.h"

#include <pthread.h>

typedef WS_ARRAY(ws_track_row) ws_track_rows;

/* The first group is set, and the rest start zeroed. The pool owns what the rows point to. */
typedef struct {
    const ws_catalog *catalog;
    pthread_mutex_t *store_lock;
    const ws_input *input;
    ws_album album;
    bool is_forced;

    ws_pool pool;
    ws_track_rows tracks;
    bool needs_writing;
    bool is_unchanged; /* in its sound, tracks and labels */
    const char *moved_from;
    const char *warning;
} ws_index_entry;

/* On any thread. Free the entry also after a failure. */
[[nodiscard]] int ws_index_entry_prepare(ws_index_entry *entry, ws_error *error);
/* A whole transaction, which gives the tracks their ids. */
[[nodiscard]] int ws_index_entry_commit(ws_index_entry *entry, ws_error *error);
void ws_index_entry_free(ws_index_entry *entry);

#endif
