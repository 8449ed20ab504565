#include "eval/note_accuracy.h"
#include "support/test.h"

static ws_note_accuracy compare(ws_note_row *reference, size_t wanted, ws_note *estimate,
                                size_t found, ws_note_criterion criterion) {
    ws_note_accuracy accuracy;
    ASSERT_OK(ws_note_compare(&(ws_note_rows){reference, wanted, 0},
                              &(ws_notes){estimate, found, 0}, criterion, &accuracy, &test_error));
    return accuracy;
}

START_TEST(each_criterion_asks_for_more) {
    ws_note_row reference[] = {
        {1, 2, .midi = 60}, {3, 4, .midi = 60}, {5, 6, .midi = 60}, {7, 8, .midi = 60}};
    ws_note estimate[] = {{1.05, 2.2, .midi = 60.5F},
                          {3, 4.21, .midi = 60},
                          {5, 6, .midi = 60.6F},
                          {7.06, 8, .midi = 60},
                          {9, 10, .midi = 60}};
    ck_assert_double_eq(compare(reference, 4, estimate, 5, WS_MATCH_ONSET).recall, 0.75);
    ck_assert_double_eq(compare(reference, 4, estimate, 5, WS_MATCH_PITCH).precision, 0.4);
    ck_assert_double_eq_tol(compare(reference, 4, estimate, 5, WS_MATCH_OFFSET).f1, 2.0 / 9, 1e-9);
    ck_assert_double_eq(compare(reference, 4, estimate, 0, WS_MATCH_ONSET).precision, 0);
}

START_TEST(the_matching_is_not_greedy) {
    ws_note_row reference[] = {{1, 2, .midi = 60}, {1.01, 2, .midi = 60.8}};
    ws_note estimate[] = {{1, 2, .midi = 60.4F}, {1.02, 2, .midi = 60}};
    ck_assert_double_eq(compare(reference, 2, estimate, 2, WS_MATCH_PITCH).f1, 1);
}

TEST_SUITE(each_criterion_asks_for_more, the_matching_is_not_greedy)
