/* Reads a CSV file as people save it: with or without a byte-order mark; commas, semicolons or
 * tabs; any line ending; any letter case in the header; spaces round cells; empty rows; and a title
 * above the header. */
#ifndef WS_TABLES_TABLE_H
#define WS_TABLES_TABLE_H

#include "audio/input.h"

constexpr int WS_MAX_TABLE_MIB = 64;
constexpr int WS_MAX_TABLE_ROWS = 5000000; /* 24 hours of pitch have 4.3 million */

typedef struct {
    size_t first_cell;
    size_t cell_count;
    size_t line;
} ws_table_row;

typedef struct {
    const char *name;
    WS_ARRAY(char) text;
    WS_ARRAY(uint32_t) cell_offsets;
    ws_table_row header;
    WS_ARRAY(ws_table_row) rows;
    /* What sets off thousands where this separator is used; 0 if a cell has it as a decimal mark.
     */
    char thousands_mark;
} ws_table;

/* The header is the first row that has the column `key_column`. Free the table also after a
 * failure. */
[[nodiscard]] int ws_table_read(const ws_input *input, const char *key_column, ws_table *table,
                                ws_error *error);
void ws_table_free(ws_table *table);

/* Sets `*column` to the index of the column with this name. If there is none, it fails when the
 * column is required and otherwise gives -1. Two of one name are an error. A time may lack its
 * unit, or spell it out. */
[[nodiscard]] int ws_table_column(const ws_table *table, const char *name, bool is_required,
                                  int *column, ws_error *error);
const char *ws_table_heading(const ws_table *table, int column);
/* Whether a heading may be meant for this name: a slip of the hand, or the name and more. */
bool ws_table_heading_resembles(const char *cell, const char *name);
/* "" for a cell that the row lacks, or column -1. */
const char *ws_table_cell(const ws_table *table, size_t row, int column);
/* Takes a decimal point or comma, unless that may set off thousands. An empty cell gives NaN. */
[[nodiscard]] int ws_table_number(const ws_table *table, size_t row, int column, double *number,
                                  ws_error *error);

/* Sets an error that names the file and the row's line. */
[[gnu::format(printf, 4, 5)]]
void ws_table_blame(const ws_table *table, size_t row, ws_error *error, const char *format, ...);
#define ws_table_fail(table, row, error, ...)                                                      \
    (ws_table_blame((table), (row), (error), __VA_ARGS__), (int)WHOSINGS_ERROR_INPUT)

#endif
