/* The files outside the database that it refers to. */
#ifndef WS_STORE_SOURCES_H
#define WS_STORE_SOURCES_H

#include "store/store.h"

/* An indexed track's path, or else the name under which a recording was enrolled. */
typedef int ws_source_visit(void *context, const char *path, bool is_track, ws_error *error);

[[nodiscard]] int ws_store_each_source(ws_store *store, ws_source_visit *visit, void *context,
                                       ws_error *error);

#endif
