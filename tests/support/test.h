/* What every test program shares. Each test runs in its own process, in an empty folder of its own,
 * so it makes its files with relative paths. A test file ends with TEST_SUITE(test_a, test_b). */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "base/array.h"
#include "base/error.h"

#include <check.h>
#include <stdcountof.h>
#include <string.h>

/* Defined by each test file. */
void test_add_all(TCase *tests);

#define TEST_SUITE(...)                                                                            \
    void test_add_all(TCase *tests) {                                                              \
        const TTest *const all[] = {__VA_ARGS__};                                                  \
        for (size_t i = 0; i < countof(all); i++) {                                                \
            tcase_add_test(tests, all[i]);                                                         \
        }                                                                                          \
    }

/* For the calls under test to fill: `ASSERT_OK(ws_thing(&thing, &test_error));` */
extern ws_error test_error;

#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        const int assert_status = (call);                                                          \
        ck_assert_msg(assert_status == 0, "%s failed: %s", #call, test_error.message);             \
    } while (0)

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr((text), (part)), "\"%.1500s\" lacks \"%s\"", (text), (part))

/* The call must fail, with these words in its message. */
#define ASSERT_FAILS(call, words)                                                                  \
    do {                                                                                           \
        ck_assert_msg((call) != 0, "%s did not fail", #call);                                      \
        ASSERT_CONTAINS(test_error.message, words);                                                \
    } while (0)

void test_write_file(const char *path, const void *bytes, size_t size);
void test_write_text(const char *path, const char *text);

#endif
