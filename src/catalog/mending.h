/* Takes single recordings from a singer. Each function is a whole transaction. */
#ifndef WS_CATALOG_MENDING_H
#define WS_CATALOG_MENDING_H

#include "catalog/catalog.h"
#include "catalog/results.h"
#include "singer/models.h"

typedef struct {
    const char *singer;
    const char *const *recordings; /* ids or paths; with none, all */
    size_t count;
    const char *new_singer; /* or null, to erase them */
} ws_mending;

/* The catalog needs no extractor. The models are used only for a file that was enrolled under
 * another name. `mended` takes a whosings_recording for each. */
[[nodiscard]] int ws_mend(const ws_catalog *catalog, ws_models *models, const ws_mending *mending,
                          ws_results *mended, ws_error *error);

#endif
