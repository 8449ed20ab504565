/* Accuracies in rows and columns, as a paper prints them: as CSV, and as a figure. */
#ifndef WS_OUTPUT_ACCURACY_TABLE_H
#define WS_OUTPUT_ACCURACY_TABLE_H

#include "base/text.h"

#include <stdio.h>

constexpr int WS_MAX_TABLE_SIDE = 32;

/* All of its text is the program's own, and needs no quoting. */
typedef struct {
    char title[64];
    const char *row_heading;    /* such as "method" */
    const char *column_heading; /* the label of the figure's x axis */
    size_t row_count, column_count;
    const char *row_names[WS_MAX_TABLE_SIDE];
    ws_number_text column_names[WS_MAX_TABLE_SIDE];
    double percent[WS_MAX_TABLE_SIDE][WS_MAX_TABLE_SIDE]; /* NaN where there is no result */
} ws_accuracy_table;

void ws_accuracy_table_write(const ws_accuracy_table *table, FILE *stream);

/* Appends a figure with a panel for each table and a line for each row, or bars if there are under
 * three columns. Of more than four rows it draws the first, as a baseline, and the three that are
 * best over all the tables. The tables have the same rows and columns. */
[[nodiscard]] int ws_accuracy_tables_plot(const ws_accuracy_table *tables, size_t count,
                                          size_t panels_across, ws_bytes *svg, ws_error *error);

#endif
