/* The calls on the indexed collection that need more of a context than its catalog. */
#ifndef WS_API_COLLECTION_H
#define WS_API_COLLECTION_H

#include "api/context.h"
#include "catalog/search.h"

/* ws_find, with the singers filled in. */
[[nodiscard]] int ws_context_find(whosings *context, ws_search search, ws_results *matches,
                                  ws_error *error);
[[nodiscard]] int ws_context_list_tracks(whosings *context, const char *const *paths, size_t count,
                                         double threshold, ws_results *tracks, ws_error *error);

#endif
