/* The one place where records become a table, JSON or CSV. */
#ifndef WS_OUTPUT_RENDERER_H
#define WS_OUTPUT_RENDERER_H

#include "output/text_table.h"

typedef enum {
    WS_FORMAT_TABLE,
    WS_FORMAT_JSON,
    WS_FORMAT_CSV,
} ws_format;

/* Set the first three fields and leave the others zero. */
typedef struct {
    ws_format format;
    const ws_view *view; /* not used for JSON */
    ws_sink sink;
    bool has_csv_header;
    ws_text_table table;
} ws_renderer;

/* A table leaves out records that are errors, which people read on standard error. */
[[nodiscard]] int ws_render(ws_renderer *renderer, const ws_record *record, ws_error *error);
/* Hands on everything so far. CSV has its header even if there were no records. */
[[nodiscard]] int ws_renderer_flush(ws_renderer *renderer, ws_error *error);
void ws_renderer_free(ws_renderer *renderer);

#endif
