#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void ws_error_set(ws_error *error, whosings_code code, const char *format, ...) {
    if (!error) {
        return;
    }
    ws_error fresh = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
