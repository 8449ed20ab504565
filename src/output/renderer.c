#include "output/renderer.h"

#include "output/csv_rows.h"
#include "output/json.h"

#include <jansson.h>

static void start_csv(ws_renderer *renderer) {
    if (renderer->format == WS_FORMAT_CSV && !renderer->has_csv_header) {
        ws_write_csv_header(&renderer->sink, renderer->view);
        renderer->has_csv_header = true;
    }
}

int ws_render(ws_renderer *renderer, const ws_record *record, ws_error *error) {
    if (record->is_out_of_memory) {
        return ws_fail_memory(error);
    }
    if (renderer->format == WS_FORMAT_JSON) {
        return ws_write_json(&renderer->sink, record, error);
    }
    if (renderer->format == WS_FORMAT_CSV) {
        start_csv(renderer);
        return ws_write_csv_rows(&renderer->sink, renderer->view, record, error);
    }
    if (json_object_get(record->fields, "error")) {
        return 0;
    }
    return ws_text_table_add(&renderer->table, &renderer->sink, renderer->view, record, error);
}

int ws_renderer_flush(ws_renderer *renderer, ws_error *error) {
    start_csv(renderer);
    if (renderer->format == WS_FORMAT_TABLE) {
        ws_text_table_flush(&renderer->table, &renderer->sink, renderer->view);
    }
    return ws_sink_flush(&renderer->sink, error);
}

void ws_renderer_free(ws_renderer *renderer) {
    ws_text_table_free(&renderer->table);
}
