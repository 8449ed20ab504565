/* The enrolled singers as the embedding method needs them: one vector each. The database caches
 * these, so that opening it does not take longer with each recording that a singer has. */
#ifndef WS_JOBS_ROSTER_H
#define WS_JOBS_ROSTER_H

#include "singer/embedding.h"
#include "store/store.h"

/* Starts zeroed. It leaves out singers in whose recordings the listener hears no voice. */
typedef struct {
    ws_roster *roster;
    ws_strings names; /* in order of their case folds */
    size_t silent_count;
} ws_named_roster;

/* The listener is the embedding method's. Free the result also after a failure. */
[[nodiscard]] int ws_roster_load(ws_named_roster *named, ws_store *store,
                                 const ws_listener *listener, int thread_count,
                                 const ws_cancel *cancel, ws_error *error);
void ws_named_roster_free(ws_named_roster *named);

#endif
