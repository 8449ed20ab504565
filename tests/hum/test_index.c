#include "hum/index.h"
#include "notes/segment.h"
#include "support/test.h"
#include "support/tunes.h"

#include <stdcountof.h>
#include <stdio.h>

constexpr int TUNE_COUNT = 300;
constexpr int NOTE_COUNT = 60;
constexpr int WANTED = 270;

static ws_tune_index tunes;
static ws_notes wanted;
static ws_tune_matches matches;

static void fill_index(void) {
    for (int i = 0; i < TUNE_COUNT; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "tune %d", i);
        ws_notes notes = test_tune(i, NOTE_COUNT);
        ASSERT_OK(ws_tune_index_add(&tunes, name, &notes, &test_error));
        ws_array_free(&notes);
    }
    wanted = test_tune(WANTED, NOTE_COUNT);
}

/* Frees `sung`. */
static ws_tune_match search(ws_matcher matcher, ws_notes sung, const ws_error_model *singer) {
    const ws_pitch_frames pitch = test_pitch_of(&sung, 0.2F);
    sung.count = 0;
    ASSERT_OK(ws_segment_pitch(&pitch, &sung, &test_error));
    const ws_hum hum = {&pitch, &sung, singer};
    ws_array_free(&matches);
    ASSERT_OK(ws_tune_index_prepare(&tunes, matcher, &test_error));
    ASSERT_OK(ws_tune_index_search(&tunes, &hum, 10, &matches, &(ws_contenders){}, &test_error));
    ck_assert_uint_eq(matches.count, 10);
    for (size_t i = 1; i < matches.count; i++) {
        ck_assert(matches.items[i].score <= matches.items[i - 1].score);
    }
    ws_array_free(&sung);
    free(pitch.midi);
    return matches.items[0];
}

START_TEST(every_matcher_finds_the_tune_its_place_and_its_key) {
    fill_index();
    for (ws_matcher matcher = WS_MATCHER_CONTOUR; matcher <= WS_MATCHER_EIGEN; matcher++) {
        const ws_tune_match best =
            search(matcher, test_rendering(&wanted, 25, 43, -7, 1.2), nullptr);
        ck_assert_uint_eq(best.tune, WANTED);
        ck_assert_float_eq_tol(best.start_s, wanted.items[25].onset_s, 0.01);
        ck_assert_float_eq_tol(best.transposition, -7, 0.45);
    }
}

START_TEST(contour_survives_tempo_drift_and_a_wrong_note) {
    static const double STRETCHES[] = {0.6, 1, 3};
    fill_index();
    for (size_t k = 0; k < countof(STRETCHES); k++) {
        ws_notes sung = test_rendering(&wanted, 8, 30, 14.5F, STRETCHES[k]);
        for (size_t i = 0; i < sung.count; i++) {
            sung.items[i].midi -= 0.07F * i - 4 * (i == 9);
        }
        ck_assert_uint_eq(search(WS_MATCHER_CONTOUR, sung, nullptr).tune, WANTED);
    }
}

static float edit_score(float miss, const ws_error_model *singer) {
    ws_notes sung = test_rendering(&wanted, 0, 20, 0, 1);
    sung.items[9].midi += miss;
    return search(WS_MATCHER_EDIT, sung, singer).score;
}

START_TEST(edit_forgives_octaves_half_steps_and_a_singers_habits) {
    fill_index();
    ck_assert_float_eq(edit_score(0, nullptr), 1);
    ck_assert_float_gt(edit_score(12, nullptr), edit_score(4, nullptr));
    ck_assert_float_gt(edit_score(1, nullptr), edit_score(4, nullptr));
    ws_error_model singer = {};
    singer.notes[(int)wanted.items[9].midi] = (ws_error_tally){.count = 50, .squares_in_key = 400};
    ck_assert_float_gt(edit_score(2, &singer), edit_score(2, nullptr));
}

START_TEST(versions_of_a_tune_are_listed_once) {
    fill_index();
    ASSERT_OK(ws_tune_index_add(&tunes, "tune 270", &wanted, &test_error));
    const ws_tune_match best =
        search(WS_MATCHER_CONTOUR, test_rendering(&wanted, 0, 20, 0, 1), nullptr);
    ck_assert_uint_eq(best.tune, WANTED);
    ck_assert_uint_lt(matches.items[1].tune, TUNE_COUNT);
}

START_TEST(a_tune_that_is_absent_is_improbable) {
    fill_index();
    for (uint64_t seed = TUNE_COUNT - 10; seed < TUNE_COUNT + 10; seed++) {
        ws_notes tune = test_tune(seed, NOTE_COUNT);
        const ws_tune_match best =
            search(WS_MATCHER_CONTOUR, test_rendering(&tune, 0, 16, -4, 1.1), nullptr);
        ck_assert_int_eq(best.probability >= WS_TUNE_THRESHOLD, seed < TUNE_COUNT);
        ck_assert_float_le(best.probability + matches.items[1].probability, 1);
        ws_array_free(&tune);
    }
}

START_TEST(one_note_can_be_a_tune_or_a_query) {
    ws_notes blip = test_tune(1, 1);
    blip.items[0].offset_s = 1e-4;
    ASSERT_OK(ws_tune_index_add(&tunes, "blip", &blip, &test_error));
    ws_array_free(&blip);
    fill_index();
    for (ws_matcher matcher = WS_MATCHER_CONTOUR; matcher <= WS_MATCHER_EIGEN; matcher++) {
        ck_assert_float_le(search(matcher, test_rendering(&wanted, 0, 1, 0, 1), nullptr).score, 1);
    }
}

TEST_SUITE(every_matcher_finds_the_tune_its_place_and_its_key,
           contour_survives_tempo_drift_and_a_wrong_note,
           edit_forgives_octaves_half_steps_and_a_singers_habits,
           versions_of_a_tune_are_listed_once, a_tune_that_is_absent_is_improbable,
           one_note_can_be_a_tune_or_a_query)
