#include "output/renderer.h"
#include "support/test.h"

#include <math.h>

static void assert_renders(const ws_record *record, ws_format format, const ws_view *view,
                           const char *expected) {
    char text[512] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    ws_renderer renderer = {format, view, .sink = ws_sink_for_stream(stream)};
    ASSERT_OK(ws_render(&renderer, record, &test_error));
    ASSERT_OK(ws_renderer_flush(&renderer, &test_error));
    ws_renderer_free(&renderer);
    fclose(stream);
    ck_assert_str_eq(text, expected);
}

START_TEST(users_text_stays_text_in_each_format) {
    ws_record record;
    const ws_object top = ws_record_start(&record, "a\xFF.wav");
    const ws_object first = ws_add_object(top, "items");
    ws_put_text(first, "name", "=1+\"2\"\x1b");
    ws_put_number(first, "score", -0.126, 2);
    ws_put_number(ws_add_object(top, "items"), "score", NAN, 2);
    const ws_view view = {.rows = "items",
                          .columns = WS_COLUMNS({.key = "name"}, {.key = "score", .decimals = 1})};
    assert_renders(&record, WS_FORMAT_JSON, &view,
                   "{\"file\":\"a\\\\xFF.wav\",\"status\":\"ok\",\"items\":[{\"name\":"
                   "\"=1+\\\"2\\\"\\u001B\",\"score\":-0.13},{\"score\":null}]}\n");
    assert_renders(&record, WS_FORMAT_CSV, &view,
                   "file,status,name,score,error\n"
                   "a\\xFF.wav,ok,\"'=1+\"\"2\"\"\\x1B\",-0.13,\na\\xFF.wav,ok,,,\n");
    assert_renders(&record, WS_FORMAT_TABLE, &view,
                   "name        score\n=1+\"2\"\\x1B   -0.1\n-               -\n");
    ws_record_fail(&record, "broken");
    assert_renders(&record, WS_FORMAT_CSV, &view,
                   "file,status,name,score,error\na\\xFF.wav,error,,,broken\n");
    ws_record_free(&record);
}
END_TEST

START_TEST(series_become_arrays_or_rows) {
    ws_record record;
    const ws_object top = ws_record_start(&record, "a");
    ws_put_steps(top, "time_s", 10799.98, 0.02, 2, 3);
    ws_put_series(top, "hz", (const float[]){220.126F, 0}, 2, 2);
    const ws_view view = {.rows = WS_SERIES_ROWS,
                          .columns = WS_COLUMNS({.key = "time_s"}, {.key = "hz"})};
    assert_renders(
        &record, WS_FORMAT_JSON, &view,
        "{\"file\":\"a\",\"status\":\"ok\",\"time_s\":[10799.98,10800],\"hz\":[220.13,0]}\n");
    assert_renders(&record, WS_FORMAT_CSV, &view,
                   "file,status,time_s,hz,error\na,ok,10799.98,220.13,\na,ok,10800,0,\n");
    ws_record_free(&record);
}
END_TEST

TEST_SUITE(users_text_stays_text_in_each_format, series_become_arrays_or_rows)
