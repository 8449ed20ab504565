#include "output/plot.h"
#include "support/test.h"

#include <math.h>
#include <stdcountof.h>

/* The caller frees the text. */
static char *draw(ws_panel panel) {
    ws_bytes svg = {};
    ASSERT_OK(ws_plot_svg(&panel, 1, 1, &svg, &test_error));
    ASSERT_OK(ws_array_push(&svg, 0, &test_error));
    ASSERT_CONTAINS((char *)svg.items, "</svg>");
    return (char *)svg.items;
}

START_TEST(a_line_lands_on_its_coordinates_and_breaks_at_nan) {
    const double y[] = {0, 1, NAN, 1, 0};
    const ws_trace line = {.kind = WS_TRACE_LINE, .y = y, .count = countof(y)};
    char *svg =
        draw((ws_panel){.x.range = {0, 4}, .y.range = {0, 1}, .traces = &line, .trace_count = 1});
    ASSERT_CONTAINS(svg, "M 0 222 L 135 0 M 405 0 L 540 222");
    free(svg);
}

START_TEST(any_text_and_no_data_still_give_a_figure) {
    const float level = 1;
    const ws_trace bars = {.kind = WS_TRACE_BARS, .label = "\xff<script>"};
    char *svg = draw((ws_panel){.title = "<script>",
                                .traces = &bars,
                                .trace_count = 1,
                                .heat_map = {&level, 1, 1, {0, 0}}});
    ck_assert_ptr_null(strstr(svg, "<script"));
    ASSERT_CONTAINS(svg, "<image");
    free(svg);
}

START_TEST(a_name_in_any_script_stays_text) {
    char *svg = draw((ws_panel){.title = "邓丽君 & فيروز", .y.label = "cents"});
    ASSERT_CONTAINS(svg, ">邓丽君 &amp; فيروز</text>");
    ASSERT_CONTAINS(svg, "rotate(-90)");
    free(svg);
}

TEST_SUITE(a_name_in_any_script_stays_text, a_line_lands_on_its_coordinates_and_breaks_at_nan,
           any_text_and_no_data_still_give_a_figure)
