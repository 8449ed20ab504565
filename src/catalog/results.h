/* A list of the public structs of whosings/catalog.h, as it is built. */
#ifndef WS_CATALOG_RESULTS_H
#define WS_CATALOG_RESULTS_H

#include "base/pool.h"
#include "store/tracks.h"

#include <whosings/catalog.h>

/* Starts zeroed. Free it also after a failure. */
typedef struct {
    ws_pool pool;
    WS_ARRAY(const void *) list;
} ws_results;

/* `item` is in the pool. Fails if that has run out of memory. */
[[nodiscard]] int ws_results_add(ws_results *results, const void *item, ws_error *error);
void ws_results_free(ws_results *results);
/* Hands all of it to a public list, for whosings_list_free. `list` is the address of its pointer,
 * or null if nobody wants it. */
[[nodiscard]] int ws_results_publish(ws_results *results, void *list, ws_error *error);

whosings_track *ws_pool_track(ws_pool *pool, const ws_track_row *row);

#endif
