/* The enrolled singers: a name and a profile each. The database caches the profiles, so that
 * loading them does not take longer with each recording that a singer has. */
#ifndef WS_CATALOG_SINGERS_H
#define WS_CATALOG_SINGERS_H

#include "catalog/catalog.h"
#include "singer/naming.h"

/* Starts zeroed. */
typedef struct {
    ws_gallery *gallery;
    ws_strings names;    /* in order of their case folds */
    size_t silent_count; /* others, in whose recordings no voice is heard */
} ws_singers;

/* There may be none. Free them also after a failure. */
[[nodiscard]] int ws_singers_load(ws_singers *singers, const ws_catalog *catalog, ws_error *error);
void ws_singers_free(ws_singers *singers);

/* The place of the singer with this name, in any spelling. Fails with INPUT if there is none. */
[[nodiscard]] int ws_singers_find(const ws_singers *singers, const char *name, size_t *singer,
                                  ws_error *error);

/* Fails, with a sentence that says why, if `count` is 0. */
[[nodiscard]] int ws_require_singers(const ws_store *store, size_t count, size_t silent_count,
                                     ws_error *error);

#endif
