/* Lists indexed tracks with their singers, and listens to nothing. */
#ifndef WS_CATALOG_TRACK_SINGERS_H
#define WS_CATALOG_TRACK_SINGERS_H

#include "catalog/results.h"
#include "catalog/singers.h"

/* `tracks` takes a whosings_track for each one under the paths, or with none for all. `threshold`
 * is negative for the usual one. */
[[nodiscard]] int ws_list_tracks(const ws_catalog *catalog, const ws_singers *singers,
                                 const char *const *paths, size_t path_count, double threshold,
                                 ws_results *tracks, ws_error *error);

#endif
