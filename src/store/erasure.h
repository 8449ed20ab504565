/* Leaves no copy of deleted rows in the database or its journal. */
#ifndef WS_STORE_ERASURE_H
#define WS_STORE_ERASURE_H

#include "store/store.h"

/* In place of ws_store_end, for a write that deleted a voice. It reads the whole file. */
[[nodiscard]] int ws_store_end_erasing(ws_store *store, int status, ws_error *error);

#endif
