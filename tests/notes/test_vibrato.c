#include "notes/vibrato.h"
#include "support/test.h"

#include <math.h>

constexpr int COUNT = 22;

START_TEST(a_sine_is_measured_but_not_a_few_stray_frames) {
    float midi[COUNT];
    for (int i = 0; i < COUNT; i++) {
        midi[i] = 60.2F + 0.5F * sinf(2 * (float)M_PI * 6.2F * (float)WS_PITCH_HOP_S * i);
    }
    const ws_vibrato fit = ws_fit_vibrato(midi, COUNT, 60);
    ck_assert_double_eq_tol(fit.rate_hz, 6.2, 0.05);
    ck_assert_double_eq_tol(fit.depth, 0.5, 0.01);
    ck_assert_double_eq_tol(fit.level, 60.2, 0.01);
    memset(midi + 3, 0, (COUNT - 3) * sizeof *midi);
    ck_assert_double_eq(ws_fit_vibrato(midi, COUNT, 60).residue, 1);
}

TEST_SUITE(a_sine_is_measured_but_not_a_few_stray_frames)
