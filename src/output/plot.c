/* Cairo draws the shapes. It would turn text into outlines from one font, with boxes for the
 * letters that this lacks, so text is added as SVG's own, for the viewer to set. */
#include "output/plot.h"

#include "base/text.h"

#include <cairo-svg.h>
#include <math.h>
#include <stdcountof.h>
#include <stdint.h>
#include <string.h>

constexpr int WIDTH = 620;
constexpr int HEIGHT = 300;
constexpr int LEFT = 62;
constexpr int RIGHT = 18;
constexpr int TOP = 32;
constexpr int BOTTOM = 46;
constexpr int LEGEND_WIDTH = 130;
constexpr int LEGEND_ROW = 16;
constexpr int FONT_SIZE = 11;
constexpr int MAX_HEAT_COLUMNS = 2000;

/* Okabe and Ito's colours, which colour-blind readers can tell apart, and four more. */
static const uint32_t COLOURS[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9,
                                   0x000000, 0x882255, 0x999933, 0x332288, 0x888888};
constexpr uint32_t INK = 0x222222;
constexpr uint32_t GRID = 0xe2e2e2;

typedef struct {
    ws_bytes elements;
    bool is_out_of_memory;
} lettering;

/* A panel, with the origin at the top left of its plotting area. */
typedef struct {
    cairo_t *cr;
    lettering *texts;
    int font_size;
    const ws_panel *panel;
    double width;
    double height;
    ws_range x;
    ws_range y;
} canvas;

static void set_colour(cairo_t *cr, uint32_t rgb) {
    cairo_set_source_rgb(cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
}

static void add_markup(lettering *texts, const char *markup) {
    texts->is_out_of_memory |=
        !markup || ws_array_append(&texts->elements, markup, strlen(markup), nullptr);
}

static void add_escaped(lettering *texts, const char *text) {
    for (; *text; text++) {
        /* U+FFFE and U+FFFF are UTF-8, but not XML. */
        if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            add_markup(texts, "\uFFFD");
            text += 2;
        } else {
            add_markup(texts, *text == '<'   ? "&lt;"
                              : *text == '>' ? "&gt;"
                              : *text == '&' ? "&amp;"
                                             : (char[]){*text, '\0'});
        }
    }
}

/* `anchor` is the part of the text that lies at x: "start", "middle" or "end". */
static void draw_text(const canvas *c, const char *text, double x, double y, const char *anchor) {
    if (!text) {
        return;
    }
    y += FONT_SIZE / 3.0;
    cairo_user_to_device(c->cr, &x, &y);
    cairo_matrix_t matrix;
    cairo_get_matrix(c->cr, &matrix);
    char *opening = ws_text_format(
        "<text transform=\"translate(%s %s) rotate(%ld)\" font-family=\"sans-serif\" "
        "font-size=\"%d\" fill=\"#%06x\" text-anchor=\"%s\">",
        ws_format_short_number(x, 2).text, ws_format_short_number(y, 2).text,
        lround(atan2(matrix.yx, matrix.xx) * 180 / M_PI), c->font_size, INK, anchor);
    char *printable = ws_text_printable(text);
    add_markup(c->texts, printable ? opening : nullptr);
    add_escaped(c->texts, printable ? printable : "");
    add_markup(c->texts, "</text>\n");
    free(opening);
    free(printable);
}

static double x_of(const ws_trace *trace, size_t i) {
    return trace->x ? trace->x[i] : (double)i;
}

static double across(const canvas *c, double x) {
    return (x - c->x.low) / (c->x.high - c->x.low) * c->width;
}

static double down(const canvas *c, double y) {
    return (c->y.high - y) / (c->y.high - c->y.low) * c->height;
}

static ws_range axis_range(const ws_panel *panel, const ws_axis *axis) {
    if (axis->range.low < axis->range.high) {
        return axis->range;
    }
    if (axis->name_count) {
        return (ws_range){-0.5, (double)axis->name_count - 0.5};
    }
    ws_range range = {INFINITY, -INFINITY};
    for (const ws_trace *s = panel->traces; s < panel->traces + panel->trace_count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            const double value = axis == &panel->x ? x_of(s, i) : s->y[i];
            const double half = s->kind == WS_TRACE_BARS && axis == &panel->x ? 0.5 : 0;
            const double base = s->kind == WS_TRACE_BARS && axis == &panel->y ? 0 : value;
            if (isfinite(s->y[i]) && isfinite(value)) {
                range.low = fmin(range.low, fmin(base, value - half));
                range.high = fmax(range.high, fmax(base, value + half));
            }
        }
    }
    if (range.low > range.high) {
        return (ws_range){0, 1};
    }
    const double margin = range.low < range.high ? 0.04 * (range.high - range.low) : 1;
    return (ws_range){range.low - margin, range.high + margin};
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(ws_range range) {
    const double rough = (range.high - range.low) / 8;
    const double power = pow(10, floor(log10(rough)));
    return power * (rough > 5 * power ? 10 : (rough > 2 * power ? 5 : 2));
}

static void draw_ticks(const canvas *c, const ws_axis *axis, ws_range range) {
    const double step = axis->name_count ? 1 : tick_step(range);
    const double first = ceil(range.low / step - 1e-9);
    const int count = (int)fmin(floor(range.high / step + 1e-9) - first + 1, 128);
    for (int i = 0; i < count; i++) {
        const double value = (first + i) * step + 0.0;
        const ws_number_text number = ws_format_short_number(value, 6);
        const bool is_named = value >= 0 && value < (double)axis->name_count;
        const char *text = is_named ? axis->names[(size_t)value] : number.text;
        if (axis == &c->panel->x) {
            draw_text(c, text, across(c, value), c->height + 12, "middle");
            cairo_rectangle(c->cr, across(c, value) - 0.4, 0, 0.8, is_named ? 0 : c->height);
        } else {
            draw_text(c, text, -6, down(c, value), "end");
            cairo_rectangle(c->cr, 0, down(c, value) - 0.4, c->width, 0.8);
        }
        set_colour(c->cr, GRID);
        cairo_fill(c->cr);
    }
}

/* From white through orange to dark red. */
static uint32_t heat_colour(double level) {
    level = fmin(fmax(level, 0), 1);
    const uint32_t red = (uint32_t)(255 - 150 * level * level * level);
    const uint32_t green = (uint32_t)(255 * (1 - level));
    const uint32_t blue = (uint32_t)(235 * pow(1 - level, 3) + 20);
    return red << 16 | green << 8 | blue;
}

static void draw_heat_map(const canvas *c, const ws_heat_map *map) {
    ws_range range = map->range;
    if (range.low >= range.high) {
        range = (ws_range){INFINITY, -INFINITY};
        for (size_t i = 0; i < map->column_count * map->row_count; i++) {
            range = (ws_range){fmin(range.low, map->values[i]), fmax(range.high, map->values[i])};
        }
    }
    /* Each cell is several pixels, because viewers blur an image that they enlarge. */
    const size_t width =
        WS_MIN(MAX_HEAT_COLUMNS, map->column_count * (1000 / map->column_count + 1));
    const size_t height = map->row_count * (400 / map->row_count + 1);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    for (size_t i = 0; pixels && i < width * height; i++) {
        const size_t column = i % width * map->column_count / width;
        const size_t row = (height - 1 - i / width) * map->row_count / height;
        const float value = map->values[column * map->row_count + row];
        pixels[i] = heat_colour((value - range.low) / (range.high - range.low));
    }
    cairo_surface_mark_dirty(image);
    cairo_save(c->cr);
    cairo_scale(c->cr, c->width / (double)width, c->height / (double)height);
    cairo_set_source_surface(c->cr, image, 0, 0);
    cairo_paint(c->cr);
    cairo_restore(c->cr);
    cairo_surface_destroy(image);
}

static void draw_line(const canvas *c, const ws_trace *trace) {
    for (size_t i = 0; i < trace->count; i++) {
        if (isfinite(trace->y[i])) {
            cairo_line_to(c->cr, across(c, x_of(trace, i)), down(c, trace->y[i]));
        } else {
            cairo_new_sub_path(c->cr);
        }
    }
    cairo_stroke(c->cr);
}

/* Points, or bars from `bar.low` to `bar.high` beside each x. */
static void draw_marks(const canvas *c, const ws_trace *trace, ws_range bar) {
    for (size_t i = 0; i < trace->count; i++) {
        const double x = x_of(trace, i);
        if (!isfinite(trace->y[i])) {
            continue;
        }
        const double y = down(c, trace->y[i]);
        if (trace->groups) {
            set_colour(c->cr, COLOURS[trace->groups[i] % countof(COLOURS)]);
        }
        if (trace->kind == WS_TRACE_BARS) {
            const double left = across(c, x + bar.low);
            cairo_rectangle(c->cr, left, y, across(c, x + bar.high) - left, down(c, 0) - y);
        } else {
            cairo_arc(c->cr, across(c, x), y, trace->count > 100 ? 1.5 : 3, 0, 2 * M_PI);
        }
        cairo_fill(c->cr);
    }
}

static void draw_traces(const canvas *c) {
    double bar_count = 0;
    for (size_t i = 0; i < c->panel->trace_count; i++) {
        bar_count += c->panel->traces[i].kind == WS_TRACE_BARS;
    }
    ws_range bar = {.high = -0.4};
    for (size_t i = 0; i < c->panel->trace_count; i++) {
        const ws_trace *trace = &c->panel->traces[i];
        set_colour(c->cr, COLOURS[i % countof(COLOURS)]);
        if (trace->kind == WS_TRACE_BARS) {
            bar = (ws_range){bar.high, bar.high + 0.8 / bar_count};
        }
        if (trace->kind == WS_TRACE_LINE || trace->kind == WS_TRACE_MARKED_LINE) {
            draw_line(c, trace);
        }
        if (trace->kind != WS_TRACE_LINE) {
            draw_marks(c, trace, bar);
        }
    }
}

static void draw_labels(canvas *c) {
    double y = 6;
    for (size_t i = 0; i < c->panel->trace_count; i++) {
        if (c->panel->traces[i].label) {
            set_colour(c->cr, COLOURS[i % countof(COLOURS)]);
            cairo_rectangle(c->cr, c->width + 10, y - 4, 10, 8);
            cairo_fill(c->cr);
            draw_text(c, c->panel->traces[i].label, c->width + 25, y, "start");
            y += LEGEND_ROW;
        }
    }
    draw_text(c, c->panel->x.label, c->width / 2, c->height + 30, "middle");
    cairo_rotate(c->cr, -M_PI / 2);
    draw_text(c, c->panel->y.label, -c->height / 2, 12 - LEFT, "middle");
    cairo_rotate(c->cr, M_PI / 2);
    c->font_size = FONT_SIZE + 2;
    draw_text(c, c->panel->title, 0, -14, "start");
}

static void draw_panel(cairo_t *cr, lettering *texts, const ws_panel *panel) {
    canvas c = {.cr = cr,
                .texts = texts,
                .font_size = FONT_SIZE,
                .panel = panel,
                .width = WIDTH - LEFT - RIGHT,
                .height = HEIGHT - TOP - BOTTOM,
                .x = axis_range(panel, &panel->x),
                .y = axis_range(panel, &panel->y)};
    for (size_t i = 0; i < panel->trace_count; i++) {
        c.width = panel->traces[i].label ? WIDTH - LEFT - LEGEND_WIDTH : c.width;
    }
    draw_ticks(&c, &panel->x, c.x);
    draw_ticks(&c, &panel->y, c.y);
    cairo_save(cr);
    cairo_rectangle(cr, -3, -3, c.width + 6, c.height + 6);
    cairo_clip(cr);
    if (panel->heat_map.values && panel->heat_map.column_count && panel->heat_map.row_count) {
        draw_heat_map(&c, &panel->heat_map);
    }
    cairo_set_line_width(cr, 1.6);
    draw_traces(&c);
    cairo_restore(cr);
    set_colour(cr, INK);
    cairo_set_line_width(cr, 0.8);
    cairo_rectangle(cr, 0, 0, c.width, c.height);
    cairo_stroke(cr);
    draw_labels(&c);
}

static cairo_status_t append(void *svg, const unsigned char *bytes, unsigned size) {
    return ws_array_append((ws_bytes *)svg, bytes, size, nullptr) ? CAIRO_STATUS_NO_MEMORY
                                                                  : CAIRO_STATUS_SUCCESS;
}

/* Puts the text last in the finished figure, which is on top. */
static cairo_status_t add_texts(lettering *texts, ws_bytes *svg) {
    add_markup(texts, "</svg>\n");
    svg->count = (size_t)((unsigned char *)memrchr(svg->items, '<', svg->count) - svg->items);
    return texts->is_out_of_memory
               ? CAIRO_STATUS_NO_MEMORY
               : append(svg, texts->elements.items, (unsigned)texts->elements.count);
}

int ws_plot_svg(const ws_panel *panels, size_t panel_count, size_t columns, ws_bytes *svg,
                ws_error *error) {
    const size_t rows = (panel_count + columns - 1) / columns;
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        append, svg, (double)(WIDTH * columns), (double)(HEIGHT * rows));
    cairo_t *cr = cairo_create(surface);
    set_colour(cr, 0xffffff);
    cairo_paint(cr);
    lettering texts = {};
    for (size_t i = 0; i < panel_count; i++) {
        const size_t row = i / columns;
        cairo_identity_matrix(cr);
        cairo_translate(cr, (double)(LEFT + WIDTH * (i % columns)), (double)(TOP + HEIGHT * row));
        draw_panel(cr, &texts, &panels[i]);
    }
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    status = status ? status : add_texts(&texts, svg);
    free(texts.elements.items);
    return status ? ws_fail(error, WHOSINGS_ERROR_OUTPUT, "a figure could not be drawn: %s",
                            cairo_status_to_string(status))
                  : 0;
}
