/* Figures as SVG: a grid of panels, each with lines, points, bars or a heat map. */
#ifndef WS_OUTPUT_PLOT_H
#define WS_OUTPUT_PLOT_H

#include "base/array.h"

typedef enum {
    WS_TRACE_LINE, /* broken wherever y is NaN */
    WS_TRACE_MARKED_LINE,
    WS_TRACE_POINTS,
    WS_TRACE_BARS, /* a panel's bars stand side by side, and their x are at least 1 apart */
} ws_trace_kind;

typedef struct {
    ws_trace_kind kind;
    const char *label; /* for the legend; may be null */
    const double *x;   /* Null for 0, 1, 2... */
    const double *y;
    size_t count;
    const size_t *groups; /* may give each point a colour of its own */
} ws_trace;

/* Both 0 to fit the data. */
typedef struct {
    double low;
    double high;
} ws_range;

typedef struct {
    const char *label;
    ws_range range;
    const char *const *names; /* in place of numbers, at 0, 1, 2... */
    size_t name_count;
} ws_axis;

/* Fills the panel, so its axes need ranges or names. Darker is higher. */
typedef struct {
    const float *values; /* column by column, each from the bottom up; null for no heat map */
    size_t column_count;
    size_t row_count;
    ws_range range;
} ws_heat_map;

typedef struct {
    const char *title;
    ws_axis x;
    ws_axis y;
    const ws_trace *traces;
    size_t trace_count;
    ws_heat_map heat_map;
} ws_panel;

/* Appends the figure to `svg`, with `columns` panels in each row. */
[[nodiscard]] int ws_plot_svg(const ws_panel *panels, size_t panel_count, size_t columns,
                              ws_bytes *svg, ws_error *error);

#endif
