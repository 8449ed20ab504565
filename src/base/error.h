/* Failures. A function that can fail returns 0 or a whosings_code, and fills its last argument. */
#ifndef WS_BASE_ERROR_H
#define WS_BASE_ERROR_H

#include "base/scope.h"

#include <whosings/whosings.h>

typedef whosings_error ws_error;

/* `error` may be null, and its old message may be one of the arguments. */
[[gnu::format(printf, 3, 4)]]
void ws_error_set(ws_error *error, whosings_code code, const char *format, ...);

/* `return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is empty", name);`
 * A macro, so that static analysis sees the value. */
#define ws_fail(error, code, ...) (ws_error_set((error), (code), __VA_ARGS__), (int)(code))
#define ws_fail_memory(error) ws_fail((error), WHOSINGS_ERROR_MEMORY, "there is not enough memory")

/* Whether a failure is that of one file, so that work on the others can go on. */
static inline bool ws_is_file_failure(int status) {
    return status == WHOSINGS_ERROR_INPUT || status == WHOSINGS_ERROR_OUTPUT;
}

/* Returns from the calling function if `call` fails. See base/scope.h for what it owns. */
#define WS_TRY(call)                                                                               \
    do {                                                                                           \
        const int ws_try_status = (call);                                                          \
        if (ws_try_status) {                                                                       \
            return ws_try_status;                                                                  \
        }                                                                                          \
    } while (0)

#endif
