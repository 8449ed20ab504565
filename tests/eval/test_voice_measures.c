#include "support/test.h"

#include "eval/distortion.h"
#include "eval/melody_accuracy.h"
#include "eval/open_set.h"

#include <math.h>

START_TEST(each_kind_of_melody_error_is_counted) {
    /* Right, between two frames, an octave off, missed, a false alarm, and rightly silent. */
    const ws_pitch_row reference[] = {{0, 200}, {0.5, 283}, {2, 100}, {3, 300}, {4, 0}, {5, 0}};
    const float hz[] = {203, 400, 200, 0, 150, 0};
    const ws_melody_accuracy found = ws_melody_compare(reference, 6, hz, 6, 0, 1);
    ck_assert_double_eq_tol(found.raw_pitch, 0.5, 1e-9);
    ck_assert_double_eq_tol(found.raw_chroma, 0.75, 1e-9);
    ck_assert_double_eq_tol(found.voicing_recall, 0.75, 1e-9);
    ck_assert_double_eq_tol(found.voicing_false_alarm, 0.5, 1e-9);
    ck_assert_double_eq_tol(found.overall, 0.5, 1e-9);
}
END_TEST

START_TEST(distortion_ignores_scale) {
    const float reference[] = {1, 0, 0};
    ck_assert_double_eq_tol(ws_si_sdr_db(reference, (float[]){5, 0.5F, 0}, 3), 20, 1e-5);
    ck_assert_double_eq(ws_si_sdr_db(reference, (float[]){2, 0, 0}, 3), 100);
    ck_assert_double_eq(ws_si_sdr_db(reference, (float[]){0, 0, 0}, 3), -100);
}
END_TEST

START_TEST(strangers_and_calibration_are_counted) {
    ws_open_answer answers[] = {{{5, 0.95, 0}, false, true},
                                {{1, 0.15, 0}, false, true},
                                {{2, 0.95, 0}, true, false},
                                {{0, 0.15, 0}, true, false}};
    const ws_open_measures found = ws_open_measure(answers, 4, 0.5);
    ck_assert_double_eq(found.strangers_named, 0.5);
    ck_assert_double_eq(found.enrolled_named, 0.5);
    ck_assert_double_eq(found.equal_error_rate, 0.5);
    ck_assert_double_eq_tol(found.calibration_error, (0.45 + 0.35) / 2, 1e-9);
}
END_TEST

TEST_SUITE(each_kind_of_melody_error_is_counted, distortion_ignores_scale,
           strangers_and_calibration_are_counted)
