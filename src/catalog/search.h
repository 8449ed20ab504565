/* The searches of `find`. */
#ifndef WS_CATALOG_SEARCH_H
#define WS_CATALOG_SEARCH_H

#include "catalog/results.h"
#include "catalog/singers.h"

/* With neither a name nor a recording, it is for wrong artist tags. */
typedef struct {
    const char *name;
    const ws_singers *singers; /* if that name is enrolled */
    const ws_input *like;
    double threshold; /* negative for the usual one */
    size_t top;       /* 0 for all that match */
} ws_search;

/* `matches` takes a whosings_match for each. */
[[nodiscard]] int ws_find(const ws_catalog *catalog, const ws_search *search, ws_results *matches,
                          ws_error *error);

/* A whole transaction. `at_s` may be NaN. */
[[nodiscard]] int ws_mark_tracks(ws_store *store, const char *name, whosings_mark mark,
                                 const int64_t *ids, size_t count, double at_s, ws_error *error);

#endif
