/* How a record is laid out in rows, for a table or CSV. */
#ifndef WS_OUTPUT_VIEW_H
#define WS_OUTPUT_VIEW_H

#include "output/record.h"

/* A key is looked up in the row's object, then among the series, then at the top level. "#" is the
 * row's number from 1, and "list.key" is that key of an object, or of a list's first object. */
typedef struct {
    const char *key;
    const char *heading; /* Null for the key */
    int decimals;        /* in a table, for fractions; CSV has as many as JSON */
    int width;           /* in a table, the least: later rows cannot widen earlier ones */
} ws_column;

#define WS_SERIES_ROWS "#series"

/* Lists of columns end with a zeroed one; WS_COLUMNS adds it. */
#define WS_COLUMNS(...) ((const ws_column[]){__VA_ARGS__, {}})

typedef struct {
    /* The list with an object for each row, or WS_SERIES_ROWS. With null, or an empty list, the
     * record is one row. */
    const char *rows;
    /* CSV puts `file` and `status` before these, and `error` after. */
    const ws_column *columns;
    /* Optional, for a table: "heading: value" lines above each record's own table. */
    const ws_column *summary;
} ws_view;

typedef struct {
    enum {
        WS_CELL_EMPTY,
        WS_CELL_TEXT,
        WS_CELL_INTEGER,
        WS_CELL_FRACTION,
    } kind;
    const char *text;
    double number;
    int decimals; /* the most that a fraction has */
} ws_cell;

/* 0 for a record with no list, or an empty one. */
size_t ws_view_row_count(const ws_view *view, const ws_record *record);
/* A list of texts is joined into `scratch`. Text lasts as long as the record and the scratch. */
[[nodiscard]] int ws_view_cell(const ws_view *view, const ws_record *record, size_t row,
                               const char *key, ws_bytes *scratch, ws_cell *cell, ws_error *error);

#endif
