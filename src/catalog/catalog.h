/* Where analysis meets the database: the enrolled singers, the indexed tracks and the tunes. */
#ifndef WS_CATALOG_CATALOG_H
#define WS_CATALOG_CATALOG_H

#include "base/observer.h"
#include "singer/extractor.h"
#include "store/store.h"

/* What the files of this folder work with. It owns nothing. */
typedef struct {
    ws_store *store;
    ws_extractor extractor; /* zeroed for the work that needs no embedding */
    int thread_count;
    const ws_cancel *cancel;
    ws_observer observer;
} ws_catalog;

/* ws_run_tasks, with the catalog's threads, cancelling and progress. */
[[nodiscard]] static inline int ws_catalog_run(const ws_catalog *catalog, size_t count,
                                               ws_task *work, ws_task *finish, void *context,
                                               ws_error *error) {
    const ws_tasks tasks = {count, catalog->thread_count, catalog->cancel, context,
                            work,  .finish = finish};
    return ws_run_observed(&catalog->observer, &tasks, error);
}

#endif
