#include "check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int failure_count;

void fill_random(float *values, size_t count, float low, float high) {
    static unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < count; i++) {
        values[i] = low + (high - low) * (float)erand48(state);
    }
}

void expect_true(const char *kernel, bool holds) {
    if (!holds) {
        printf("FAILED %s\n", kernel);
        failure_count++;
    }
}

void expect_close(const char *kernel, const float *actual, const float *expected, size_t count,
                  float tolerance) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(actual[i] - expected[i]) <= tolerance * (1 + fabsf(expected[i])))) {
            printf("value %zu of %zu is %.9g, not %.9g\n", i, count, actual[i], expected[i]);
            expect_true(kernel, false);
            return;
        }
    }
}

int main(void) {
    for (ws_isa isa = WS_ISA_PLAIN; isa < WS_ISA_COUNT; isa++) {
        if (!ws_isa_is_supported(isa)) {
            continue;
        }
        printf("checking %s\n", ws_isa_name(isa));
#define WS_ENTRY(name) name(isa);
#include "kernel_check_list.h"
#undef WS_ENTRY
    }
    return failure_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
