#include "output/csv_rows.h"

#include "base/text.h"

#include <csv.h>
#include <string.h>

[[nodiscard]] static int write_quoted(ws_sink *sink, const char *text, ws_error *error) {
    const size_t size = csv_write(nullptr, 0, text, strlen(text));
    char *quoted = malloc(size);
    if (!quoted) {
        return ws_fail_memory(error);
    }
    ws_sink_bytes(sink, quoted, csv_write(quoted, size, text, strlen(text)));
    free(quoted);
    return 0;
}

int ws_write_csv_text(ws_sink *sink, const char *text, ws_error *error) {
    const char first = text[strspn(text, " ")];
    /* A lone dash names standard input, and is no formula. */
    const bool is_formula = first && strchr("=+-@", first) && strcmp(text, "-") != 0;
    char *safe = ws_text_printable(text);
    if (safe && is_formula) {
        char *marked = ws_text_format("'%s", safe);
        free(safe);
        safe = marked;
    }
    int status = safe ? 0 : ws_fail_memory(error);
    if (safe && strpbrk(safe, ",;\"")) {
        status = write_quoted(sink, safe, error);
    } else if (safe) {
        ws_sink_text(sink, safe);
    }
    free(safe);
    return status;
}

void ws_write_csv_header(ws_sink *sink, const ws_view *view) {
    ws_sink_text(sink, "file,status,");
    for (const ws_column *column = view->columns; column && column->key; column++) {
        ws_sink_text(sink, column->heading ? column->heading : column->key);
        ws_sink_text(sink, ",");
    }
    ws_sink_text(sink, "error\n");
}

typedef struct {
    ws_sink *sink;
    const ws_view *view;
    const ws_record *record;
    ws_bytes scratch;
} row_writer;

[[nodiscard]] static int write_cell(row_writer *writer, size_t row, const char *key,
                                    const char *ending, ws_error *error) {
    ws_cell cell;
    WS_TRY(ws_view_cell(writer->view, writer->record, row, key, &writer->scratch, &cell, error));
    if (cell.kind == WS_CELL_TEXT) {
        WS_TRY(ws_write_csv_text(writer->sink, cell.text, error));
    } else if (cell.kind != WS_CELL_EMPTY) {
        ws_sink_text(writer->sink, ws_format_short_number(cell.number, cell.decimals).text);
    }
    ws_sink_text(writer->sink, ending);
    return 0;
}

[[nodiscard]] static int write_row(row_writer *writer, size_t row, ws_error *error) {
    WS_TRY(write_cell(writer, row, "file", ",", error));
    WS_TRY(write_cell(writer, row, "status", ",", error));
    for (const ws_column *column = writer->view->columns; column && column->key; column++) {
        WS_TRY(write_cell(writer, row, column->key, ",", error));
    }
    return write_cell(writer, row, "error", "\n", error);
}

int ws_write_csv_rows(ws_sink *sink, const ws_view *view, const ws_record *record,
                      ws_error *error) {
    row_writer writer = {sink, view, record, {}};
    const size_t row_count = WS_MAX(ws_view_row_count(view, record), 1);
    int status = 0;
    for (size_t row = 0; row < row_count && !status; row++) {
        status = write_row(&writer, row, error);
    }
    free(writer.scratch.items);
    return status;
}
