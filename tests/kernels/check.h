/* The test of every build of the kernels against plain C. It needs no library, so that it can be
 * cross-built. Each check_<family>.c defines `void check_<family>(ws_isa isa)`, which is called
 * for each instruction set that the machine has, plain C included. */
#ifndef TESTS_KERNELS_CHECK_H
#define TESTS_KERNELS_CHECK_H

#include "kernels/dispatch.h"

#include <stddef.h>

#define WS_ENTRY(name) void name(ws_isa isa);
#include "kernel_check_list.h"
#undef WS_ENTRY

/* Seeded values between `low` and `high`. */
void fill_random(float *values, size_t count, float low, float high);

/* Fails the program unless each |actual - expected| <= tolerance (1 + |expected|). */
void expect_close(const char *kernel, const float *actual, const float *expected, size_t count,
                  float tolerance);
void expect_true(const char *kernel, bool holds);

#endif
