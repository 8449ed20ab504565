/* Brings the index up to date with some files. */
#ifndef WS_CATALOG_INDEXING_H
#define WS_CATALOG_INDEXING_H

#include "catalog/catalog.h"

#include <whosings/catalog.h>

/* Takes each track, and each file that failed, in order and on the calling thread. */
typedef int ws_index_visit(void *context, const whosings_index_entry *entry, ws_error *error);

/* `inputs` are what the paths and the manifest lead to, and may be changed. */
[[nodiscard]] int ws_index(const ws_catalog *catalog, const whosings_indexing *indexing,
                           ws_inputs *inputs, ws_index_visit *visit, void *context,
                           ws_error *error);

#endif
