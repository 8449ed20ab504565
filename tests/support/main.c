#include "support/test.h"

#include <errno.h>
#include <ftw.h>
#include <libavutil/log.h>
#include <stdio.h>
#include <unistd.h>

/* Long enough for sanitizers on a busy machine. It only ends a test that hangs. */
constexpr int TIMEOUT_S = 600;

ws_error test_error;

void test_write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void test_write_text(const char *path, const char *text) {
    test_write_file(path, text, strlen(text));
}

static void enter_empty_folder(void) {
    char name[] = "test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(name));
    ck_assert_int_eq(chdir(name), 0);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

int main(void) {
    char root[] = "/tmp/whosings-test-XXXXXX";
    if (!mkdtemp(root) || chdir(root)) {
        perror(root);
        return EXIT_FAILURE;
    }
    av_log_set_level(AV_LOG_QUIET);
    /* No test may reach the database of the person who runs it. */
    setenv("WHOSINGS_DB", "whosings.db", 1);

    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_S);
    tcase_add_checked_fixture(tests, enter_empty_folder, nullptr);
    test_add_all(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed_count = srunner_ntests_failed(runner);
    srunner_free(runner);

    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
