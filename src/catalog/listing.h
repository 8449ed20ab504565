/* The enrolled singers and the tunes, as whosings/catalog.h lists them. */
#ifndef WS_CATALOG_LISTING_H
#define WS_CATALOG_LISTING_H

#include "catalog/results.h"

/* The singer with this name or, with null, all. */
[[nodiscard]] int ws_list_singers(ws_store *store, const char *name, ws_results *singers,
                                  ws_error *error);
[[nodiscard]] int ws_list_recordings(ws_store *store, const char *singer, ws_results *recordings,
                                     ws_error *error);
[[nodiscard]] int ws_list_tunes(ws_store *store, ws_results *tunes, ws_error *error);

#endif
