/* Aligned columns for people. Rows are held until a flush, so that those that come together are
 * aligned; columns only grow. */
#ifndef WS_OUTPUT_TEXT_TABLE_H
#define WS_OUTPUT_TEXT_TABLE_H

#include "base/text.h"
#include "output/sink.h"
#include "output/view.h"

constexpr int WS_MAX_TABLE_COLUMNS = 32;

/* Starts zeroed, and is used with one view. */
typedef struct {
    size_t file_width; /* the least width of the `file` column, if the caller knows the names */
    size_t widths[WS_MAX_TABLE_COLUMNS];
    bool is_numeric[WS_MAX_TABLE_COLUMNS];
    bool has_header;
    bool has_summary;
    ws_strings cells;
    ws_bytes scratch;
} ws_text_table;

[[nodiscard]] int ws_text_table_add(ws_text_table *table, ws_sink *sink, const ws_view *view,
                                    const ws_record *record, ws_error *error);
void ws_text_table_flush(ws_text_table *table, ws_sink *sink, const ws_view *view);
void ws_text_table_free(ws_text_table *table);

#endif
