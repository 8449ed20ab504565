#ifndef WS_CATALOG_PRUNING_H
#define WS_CATALOG_PRUNING_H

#include "catalog/catalog.h"

/* Drops the tracks under `roots`, or anywhere if there are none, whose files are gone. Unless it is
 * forced, it keeps those of a folder that is missing or empty, and names each such folder. */
[[nodiscard]] int ws_prune(const ws_catalog *catalog, const char *const *roots, size_t root_count,
                           bool is_forced, ws_error *error);

#endif
