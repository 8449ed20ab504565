#include "base/text.h"
#include "support/test.h"

#include <math.h>
#include <stdcountof.h>

static void assert_owned(char *text, const char *expected) {
    ck_assert_str_eq(text, expected);
    free(text);
}

START_TEST(one_name_in_any_form_folds_alike) {
    assert_owned(ws_text_fold("  BJO\xCC\x88RK \t Gu\xC3\xB0"), "bj\xC3\xB6rk gu\xC3\xB0");
    assert_owned(ws_text_fold("Stra\xC3\x9F\x65"), "strasse");
    assert_owned(ws_text_fold("Ren\xE9"), "ren\\xe9");
}
END_TEST

START_TEST(controls_and_stray_bytes_are_spelled_out) {
    assert_owned(ws_text_valid("a\n\xFF\xC3\xA9"), "a\n\\xFF\xC3\xA9");
    assert_owned(ws_text_printable("\x1b[2J\xC2\x9B"), "\\x1B[2J\\xC2\\x9B");
}
END_TEST

static void assert_number(ws_number_text found, const char *expected) {
    ck_assert_str_eq(found.text, expected);
}

START_TEST(numbers_are_written_and_read) {
    assert_number(ws_format_number(-0.004, 2), "0.00");
    assert_number(ws_format_number(-1.05, 3), "-1.050");
    assert_number(ws_format_number(0.007, 3), "0.007");
    assert_number(ws_format_number(-99999999999.96, 1), "-100000000000.0");
    assert_number(ws_format_number(NAN, 3), "");
    assert_number(ws_format_short_number(100, 3), "100");
    assert_number(ws_format_short_number(10799.98, 3), "10799.98");
    double number;
    ck_assert(ws_parse_number("-2.5e1", &number) && number == -25);
    const char *const others[] = {"", "nan", "1e999", "0x10", "1.2.3", "3 s"};
    for (size_t i = 0; i < countof(others); i++) {
        ck_assert(!ws_parse_number(others[i], &number));
    }
}
END_TEST

TEST_SUITE(one_name_in_any_form_folds_alike, controls_and_stray_bytes_are_spelled_out,
           numbers_are_written_and_read)
