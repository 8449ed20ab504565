#ifndef WS_OUTPUT_JSON_H
#define WS_OUTPUT_JSON_H

#include "output/record.h"
#include "output/sink.h"

/* Writes a record as one line of JSON. */
[[nodiscard]] int ws_write_json(ws_sink *sink, const ws_record *record, ws_error *error);

#endif
