/* Long work polls a flag that another thread, or a signal handler, may set. */
#ifndef WS_BASE_CANCEL_H
#define WS_BASE_CANCEL_H

#include "base/error.h"

#include <stdatomic.h>

typedef atomic_bool ws_cancel;

/* Fails if the flag is set. It may be null. */
[[nodiscard]] static inline int ws_check_cancel(const ws_cancel *cancel, ws_error *error) {
    return cancel && *cancel ? ws_fail(error, WHOSINGS_ERROR_CANCELLED, "interrupted") : 0;
}

#endif
