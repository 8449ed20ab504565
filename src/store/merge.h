#ifndef WS_STORE_MERGE_H
#define WS_STORE_MERGE_H

#include "store/store.h"

#include <stdint.h>

/* What was new, or replaced something older. */
typedef struct {
    int64_t singers, recordings, tracks, tunes;
    int64_t disputed; /* recordings that were left out, since another singer has them here */
} ws_merged;

/* Takes in all of `other`, in one transaction. Of two tracks at one path, the one of the newer file
 * is kept, and then the one that was indexed with `weights_id`. */
[[nodiscard]] int ws_store_merge(ws_store *store, ws_store *other, const char *weights_id,
                                 ws_merged *merged, ws_error *error);

#endif
