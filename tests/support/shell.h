/* Runs the program, and FFmpeg's, as a user would. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/test.h"

/* Options that choose the paper's first classifier, which needs no weights. */
#define GMM_A " --method gmm-a --separation none "

/* What the last command printed. */
extern char test_out[1 << 18];
extern char test_err[1 << 16];

/* Runs a line in bash, where `whosings` is the program that was built and `ff` is a quiet ffmpeg,
 * and returns its exit status. */
[[gnu::format(printf, 1, 2)]]
int test_shell(const char *format, ...);

#define ASSERT_EXITS(expected, ...)                                                                \
    do {                                                                                           \
        const int exit_status = test_shell(__VA_ARGS__);                                           \
        ck_assert_msg(exit_status == (expected), "exit status %d: %.800s%.800s", exit_status,      \
                      test_err, test_out);                                                         \
    } while (0)
#define ASSERT_RUNS(...) ASSERT_EXITS(0, __VA_ARGS__)

/* Writes singers/<name>/1.wav and 2.wav, and new/<name>.wav, for the first `count` synthetic
 * voices: Alto, Bass, Soprano and Tenor. */
void test_write_singers(size_t count);

#endif
