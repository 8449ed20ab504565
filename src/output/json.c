#include "output/json.h"

#include "base/text.h"

#include <jansson.h>

/* Numbers were rounded when they were put, and this many digits show them as they were meant. */
constexpr int SIGNIFICANT_DIGITS = 14;

static int write_piece(const char *bytes, size_t size, void *sink) {
    ws_sink_bytes(sink, bytes, size);
    return 0;
}

static void write_series(ws_sink *sink, const ws_series *series) {
    ws_sink_text(sink, ",\"");
    ws_sink_text(sink, series->key);
    ws_sink_text(sink, "\":[");
    for (size_t i = 0; i < series->count; i++) {
        const ws_number_text number =
            ws_format_short_number(ws_series_value(series, i), series->decimals);
        ws_sink_text(sink, i ? "," : "");
        ws_sink_text(sink, *number.text ? number.text : "null");
    }
    ws_sink_text(sink, "]");
}

int ws_write_json(ws_sink *sink, const ws_record *record, ws_error *error) {
    ws_sink_text(sink, "{");
    if (json_dump_callback(record->fields, write_piece, sink,
                           JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS))) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < record->series.count; i++) {
        write_series(sink, &record->series.items[i]);
    }
    ws_sink_text(sink, "}\n");
    return 0;
}
