/* Buffered text on its way to a callback. A failure is remembered, and returned by the flush. */
#ifndef WS_OUTPUT_SINK_H
#define WS_OUTPUT_SINK_H

#include "base/error.h"

#include <stdio.h>

/* Set the first two fields and leave the others zero. `write` returns 0 on success. */
typedef struct {
    int (*write)(void *context, const char *bytes, size_t size);
    void *context;
    bool has_failed;
    size_t size;
    char buffer[8192];
} ws_sink;

ws_sink ws_sink_for_stream(FILE *stream);

void ws_sink_bytes(ws_sink *sink, const char *bytes, size_t size);
void ws_sink_text(ws_sink *sink, const char *text);
[[nodiscard]] int ws_sink_flush(ws_sink *sink, ws_error *error);

#endif
