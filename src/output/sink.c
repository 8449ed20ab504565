#include "output/sink.h"

#include "base/array.h"

#include <string.h>

static int write_to_stream(void *stream, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) != size;
}

ws_sink ws_sink_for_stream(FILE *stream) {
    return (ws_sink){.write = write_to_stream, .context = stream};
}

void ws_sink_bytes(ws_sink *sink, const char *bytes, size_t size) {
    while (size) {
        if (sink->size == sizeof sink->buffer) {
            (void)ws_sink_flush(sink, nullptr);
        }
        const size_t count = WS_MIN(size, sizeof sink->buffer - sink->size);
        memcpy(sink->buffer + sink->size, bytes, count);
        sink->size += count;
        bytes += count;
        size -= count;
    }
}

void ws_sink_text(ws_sink *sink, const char *text) {
    ws_sink_bytes(sink, text, strlen(text));
}

int ws_sink_flush(ws_sink *sink, ws_error *error) {
    if (sink->size && sink->write && !sink->has_failed) {
        sink->has_failed = sink->write(sink->context, sink->buffer, sink->size) != 0;
    }
    sink->size = 0;
    return sink->has_failed
               ? ws_fail(error, WHOSINGS_ERROR_OUTPUT, "the results could not be written")
               : 0;
}
