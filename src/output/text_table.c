#include "output/text_table.h"

#include <string.h>

constexpr int MAX_HELD_CELLS = 1 << 16;
constexpr int COLUMN_GAP = 2;

static size_t count_columns(const ws_column *columns) {
    size_t count = 0;
    while (columns && columns[count].key && count < WS_MAX_TABLE_COLUMNS) {
        count++;
    }
    return count;
}

static const char *heading_of(const ws_column *column) {
    return column->heading ? column->heading : column->key;
}

static char *cell_text(const ws_cell *cell, const ws_column *column) {
    if (cell->kind == WS_CELL_EMPTY) {
        return strdup("-");
    }
    if (cell->kind == WS_CELL_TEXT) {
        return ws_text_printable(cell->text);
    }
    const int decimals = cell->kind == WS_CELL_INTEGER ? 0 : column->decimals;
    return strdup(ws_format_number(cell->number, decimals).text);
}

/* Numbers stand at the right of their column and text at the left, and no line ends in spaces. */
static void write_line(const ws_text_table *table, ws_sink *sink, const char *const *cells,
                       size_t count) {
    size_t spaces = 0;
    for (size_t c = 0; c < count; c++) {
        const size_t padding = table->widths[c] - ws_text_width(cells[c]);
        for (spaces += table->is_numeric[c] ? padding : 0; spaces; spaces--) {
            ws_sink_text(sink, " ");
        }
        ws_sink_text(sink, cells[c]);
        spaces = COLUMN_GAP + (table->is_numeric[c] ? 0 : padding);
    }
    ws_sink_text(sink, "\n");
}

void ws_text_table_flush(ws_text_table *table, ws_sink *sink, const ws_view *view) {
    const size_t count = count_columns(view->columns);
    if (!table->cells.count || !count) {
        return;
    }
    const char *headings[WS_MAX_TABLE_COLUMNS];
    for (size_t c = 0; c < count; c++) {
        const ws_column *column = &view->columns[c];
        const size_t least =
            strcmp(column->key, "file") == 0 ? table->file_width : (size_t)column->width;
        headings[c] = heading_of(column);
        table->widths[c] = WS_MAX(table->widths[c], WS_MAX(least, strlen(headings[c])));
    }
    if (!table->has_header) {
        write_line(table, sink, headings, count);
        table->has_header = true;
    }
    for (size_t first = 0; first + count <= table->cells.count; first += count) {
        write_line(table, sink, (const char *const *)table->cells.items + first, count);
    }
    ws_strings_free(&table->cells);
}

[[nodiscard]] static int write_summary(ws_text_table *table, ws_sink *sink, const ws_view *view,
                                       const ws_record *record, ws_error *error) {
    ws_text_table_flush(table, sink, view);
    ws_sink_text(sink, table->has_summary ? "\n" : "");
    table->has_summary = true;
    table->has_header = false;
    for (const ws_column *column = view->summary; column->key; column++) {
        ws_cell cell;
        WS_TRY(ws_view_cell(&(ws_view){}, record, 0, column->key, &table->scratch, &cell, error));
        if (cell.kind == WS_CELL_EMPTY) {
            continue;
        }
        char *text = cell_text(&cell, column);
        if (!text) {
            return ws_fail_memory(error);
        }
        ws_sink_text(sink, heading_of(column));
        ws_sink_text(sink, ": ");
        ws_sink_text(sink, text);
        ws_sink_text(sink, "\n");
        free(text);
    }
    return 0;
}

[[nodiscard]] static int hold_row(ws_text_table *table, const ws_view *view,
                                  const ws_record *record, size_t row, ws_error *error) {
    const size_t count = count_columns(view->columns);
    for (size_t c = 0; c < count; c++) {
        const ws_column *column = &view->columns[c];
        ws_cell cell;
        WS_TRY(ws_view_cell(view, record, row, column->key, &table->scratch, &cell, error));
        const char *text = ws_strings_keep(&table->cells, cell_text(&cell, column));
        if (!text) {
            return ws_fail_memory(error);
        }
        const size_t width = ws_text_width(text);
        table->widths[c] = WS_MAX(table->widths[c], width);
        table->is_numeric[c] |= column->decimals || cell.kind >= WS_CELL_INTEGER;
    }
    return 0;
}

int ws_text_table_add(ws_text_table *table, ws_sink *sink, const ws_view *view,
                      const ws_record *record, ws_error *error) {
    size_t row_count = ws_view_row_count(view, record);
    if (view->summary) {
        WS_TRY(write_summary(table, sink, view, record, error));
    } else {
        row_count = WS_MAX(row_count, 1);
    }
    for (size_t row = 0; row < row_count; row++) {
        WS_TRY(hold_row(table, view, record, row, error));
        if (table->cells.count >= MAX_HELD_CELLS) {
            ws_text_table_flush(table, sink, view);
        }
    }
    return 0;
}

void ws_text_table_free(ws_text_table *table) {
    ws_strings_free(&table->cells);
    ws_array_free(&table->scratch);
}
