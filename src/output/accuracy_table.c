#include "output/accuracy_table.h"

#include "output/plot.h"

#include <math.h>

constexpr int MAX_DRAWN_ROWS = 4;
constexpr int LEAST_LINE_POINTS = 3;

void ws_accuracy_table_write(const ws_accuracy_table *table, FILE *stream) {
    (void)fputs(table->row_heading, stream);
    for (size_t column = 0; column < table->column_count; column++) {
        (void)fprintf(stream, ",%s", table->column_names[column].text);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        (void)fprintf(stream, "\n%s", table->row_names[row]);
        for (size_t column = 0; column < table->column_count; column++) {
            (void)fprintf(stream, ",%s", ws_format_number(table->percent[row][column], 1).text);
        }
    }
    (void)fputc('\n', stream);
}

static size_t choose_rows(const ws_accuracy_table *tables, size_t count, size_t *rows) {
    double sums[WS_MAX_TABLE_SIDE] = {INFINITY};
    for (const ws_accuracy_table *table = tables; table < tables + count; table++) {
        for (size_t row = 0; row < table->row_count; row++) {
            for (size_t column = 0; column < table->column_count; column++) {
                sums[row] += fmax(table->percent[row][column], 0);
            }
        }
    }
    size_t chosen_count = 0;
    for (size_t row = 0; row < tables->row_count; row++) {
        size_t rank = 0;
        for (size_t other = 0; other < tables->row_count; other++) {
            rank += other < row ? sums[other] >= sums[row] : sums[other] > sums[row];
        }
        if (rank < MAX_DRAWN_ROWS) {
            rows[chosen_count++] = row;
        }
    }
    return chosen_count;
}

int ws_accuracy_tables_plot(const ws_accuracy_table *tables, size_t count, size_t panels_across,
                            ws_bytes *svg, ws_error *error) {
    size_t rows[MAX_DRAWN_ROWS];
    const size_t row_count = choose_rows(tables, count, rows);
    const size_t column_count = tables->column_count;
    const char *names[WS_MAX_TABLE_SIDE];
    for (size_t column = 0; column < column_count; column++) {
        names[column] = tables->column_names[column].text;
    }
    ws_panel *panels = calloc(count, sizeof *panels);
    ws_trace *traces = calloc(count, MAX_DRAWN_ROWS * sizeof *traces);
    for (size_t i = 0; panels && traces && i < count; i++) {
        for (size_t j = 0; j < row_count; j++) {
            traces[i * row_count + j] = (ws_trace){
                column_count < LEAST_LINE_POINTS ? WS_TRACE_BARS : WS_TRACE_MARKED_LINE,
                tables->row_names[rows[j]], .y = tables[i].percent[rows[j]], .count = column_count};
        }
        panels[i] = (ws_panel){
            .title = tables[i].title,
            .x = {.label = tables->column_heading, .names = names, .name_count = column_count},
            .y = {.label = "Correct (%)", .range = {0, 100}},
            .traces = traces + i * row_count,
            .trace_count = row_count};
    }
    const int status = panels && traces ? ws_plot_svg(panels, count, panels_across, svg, error)
                                        : ws_fail_memory(error);
    free(panels);
    free(traces);
    return status;
}
