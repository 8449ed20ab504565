#include "eval/accuracy.h"
#include "eval/folds.h"
#include "support/test.h"

#include <stdcountof.h>

#define ROW(who, what, side) {.name = "clip", .singer = (who), .song = (what), .role = (side)}

START_TEST(fold_k_tests_each_singers_kth_song) {
    ws_input rows[] = {ROW("Ada", "x", nullptr),  ROW("Bo", "y", nullptr), ROW("ADA", "y", nullptr),
                       ROW("ada", "X", nullptr),  ROW("Bo", "x", nullptr), ROW("Cy", "x", nullptr),
                       ROW(nullptr, "x", nullptr)};
    const size_t expected_folds[] = {0, 0, 1, 0, 1, WS_NEVER_TESTED};
    ws_folds folds = {};
    ASSERT_OK(ws_folds_make(&(ws_inputs){rows, .count = countof(rows)}, "m", &folds, &test_error));
    ck_assert(folds.fold_count == 2 && folds.song_count == 5 && folds.unlabelled_count == 1);
    for (size_t i = 0; i < folds.clips.count; i++) {
        const ws_clip *clip = &folds.clips.items[i];
        ck_assert_uint_eq(clip->fold, expected_folds[clip->input - rows]);
    }
    ck_assert_ptr_eq(ws_folds_counterpart(&folds, 4)->input, &rows[2]);
    ws_folds_free(&folds);
}
END_TEST

START_TEST(roles_never_put_a_song_on_both_sides) {
    ws_input rows[] = {ROW("Ada", "x", "test"), ROW("Ada", "x", "enroll"), ROW("Ada", "y", "test"),
                       ROW("Bo", "y", "test")};
    ws_folds folds = {};
    ASSERT_OK(ws_folds_make(&(ws_inputs){rows, .count = countof(rows)}, "m", &folds, &test_error));
    ck_assert(folds.clips.count == 2 && folds.overlap_count == 1 && folds.stranger_count == 1);
    ck_assert(folds.clips.items[1].input == &rows[2] && folds.clips.items[1].fold == 0);
    ws_folds_free(&folds);
}
END_TEST

START_TEST(the_interval_is_wilsons_and_widens_for_groups) {
    ws_tally single = {};
    ws_tally grouped = {};
    for (size_t i = 0; i < 10; i++) {
        ws_tally_add_group(&single, i < 8, 1);
        ws_tally_add_group(&grouped, i < 8 ? 5 : 0, 5);
    }
    /* Groups that are wholly right or wrong tell no more than one answer each. */
    ck_assert_double_eq_tol(ws_tally_accuracy(&single).low, 0.4902, 1e-4);
    ck_assert_double_eq_tol(ws_tally_accuracy(&single).high, 0.9433, 1e-4);
    ck_assert_double_eq_tol(ws_tally_accuracy(&grouped).low, 0.4902, 1e-4);
}
END_TEST

TEST_SUITE(fold_k_tests_each_singers_kth_song, roles_never_put_a_song_on_both_sides,
           the_interval_is_wilsons_and_widens_for_groups)
