#include "base/random.h"
#include "base/scope.h"
#include "notes/error_model.h"
#include "support/scores.h"
#include "support/test.h"
#include "support/tunes.h"

#include <math.h>

constexpr int COUNT = 40;

/* Each test changes `sung`, and then judges it. */
static ws_notes score;
static ws_notes sung;
static float vibrato_semitones;
static ws_band band;
static ws_marking marking;
static ws_performance take;
static const ws_intonation *const result = &take.intonation;

static void sing(size_t first, size_t end, float shift, double stretch) {
    score = test_tune(7, WS_MAX(end, COUNT));
    sung = test_rendering(&score, first, end, shift, stretch);
}

static void judge_by(const ws_notes *written) {
    ws_performance_free(&take);
    take.heard = test_hear(&sung, vibrato_semitones);
    take.heard.band = band;
    ws_score_line line = {.notes = written ? *written : (ws_notes){}};
    ASSERT_OK(ws_performance_judge(&take, written ? &(ws_sheet){.lines = {&line, 1, 0}} : nullptr,
                                   &marking, &test_error));
}

static const ws_note_error *judge(void) {
    judge_by(&score);
    ck_assert_uint_eq(result->notes.count, score.count);
    return result->notes.items;
}

START_TEST(recovers_detunings_in_another_key_and_octave) {
    sing(0, COUNT, -14, 1.4);
    for (size_t i = 0; i < COUNT; i++) {
        sung.items[i].midi += 0.4F * sinf(2.3F * i);
    }
    marking.a4_hz = 440;
    const ws_note_error *notes = judge();
    ck_assert_int_eq(result->key_shift_semitones, -14);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_eq_tol(notes[i].error_cents, 40 * sin(2.3 * i), 1);
        ck_assert_double_eq_tol(notes[i].timing_error_s, 0, 0.04);
    }
}

START_TEST(charges_wrong_late_and_missed_notes_to_themselves) {
    sing(0, COUNT, 2, 1);
    sung.items[0].midi += 3;
    sung.items[9].midi -= 12;
    sung.items[20].onset_s += 0.12;
    sung.items[30].midi = 0;
    const ws_note_error *notes = judge();
    ck_assert_uint_eq(result->sung_count, COUNT - 1);
    ck_assert(notes[30].sung.midi == 0 && isnan(notes[30].error_cents));
    for (size_t i = 0; i < 30; i++) {
        ck_assert_double_eq_tol(notes[i].error_cents, 300 * (i == 0) - 1200 * (i == 9), 1);
        ck_assert_double_eq_tol(notes[i].timing_error_s, 0.12 * (i == 20), 0.03);
    }
}

START_TEST(a_change_of_key_midway_is_reported_once) {
    sing(0, COUNT, 0, 1);
    for (size_t i = 22; i < COUNT; i++) {
        sung.items[i].midi -= 5;
    }
    const ws_note_error *notes = judge();
    ck_assert_int_eq(notes[21].key_shift_semitones, 0);
    ck_assert_int_eq(notes[22].key_shift_semitones, -5);
    ck_assert_double_lt(result->mean_error_cents, 1);
}

START_TEST(a_change_of_key_ends_when_the_singer_comes_back) {
    sing(0, 60, 0, 1);
    for (size_t i = 20; i < 28; i++) {
        sung.items[i].midi += 4;
    }
    const ws_note_error *notes = judge();
    for (size_t i = 0; i < 60; i++) {
        ck_assert_int_eq(notes[i].key_shift_semitones, i >= 20 && i < 28 ? 4 : 0);
        ck_assert_double_eq_tol(notes[i].error_cents, 0, 1);
    }
}

START_TEST(errors_count_from_the_band_or_else_from_the_singers_own_tuning) {
    sing(0, COUNT, 0.45F, 1);
    ck_assert_double_eq_tol(judge()->error_cents, 0, 1);
    ck_assert_double_eq_tol(result->tuning_cents, 45, 1);
    band = (ws_band){true, 0.15};
    ck_assert_double_eq_tol(judge()->error_cents, 30, 1);
    marking.is_own_tuning = true;
    ck_assert_double_eq_tol(judge()->error_cents, 0, 1);
    marking.a4_hz = 440;
    ck_assert_double_eq_tol(judge()->error_cents, 45, 1);
}

START_TEST(the_summary_has_the_range_the_vibrato_and_the_worst_bar_with_its_words) {
    sing(0, COUNT, -2, 1.5);
    vibrato_semitones = 0.4F;
    int lowest = 127;
    for (size_t i = 0; i < COUNT; i++) {
        ws_note *note = &score.items[i];
        lowest = WS_MIN(lowest, (int)sung.items[i].midi);
        sung.items[i].midi -= note->bar == 4 ? 0.4F : 0;
        memcpy(note->lyric, note->bar == 4 ? "la" : "mm", 3);
    }
    judge();
    ck_assert_int_eq(take.summary.lowest_midi, lowest);
    ck_assert_double_eq_tol(take.summary.vibrato_rate_hz, 5.5, 0.1);
    ck_assert_double_eq_tol(take.summary.vibrato_width_cents, 80, 6);
    ck_assert_uint_eq(take.summary.worst_bar_count, 1);
    ck_assert_int_eq(take.summary.worst_bars->bar, 4);
    ck_assert_double_eq_tol(take.summary.worst_bars->bias_cents, -40, 3);
    ck_assert(strstr(take.summary.worst_bars->lyrics, "la la") &&
              !strstr(take.summary.worst_bars->lyrics, "mm"));
}

START_TEST(a_long_take_lines_up_past_a_cut) {
    sing(0, 1500, 1, 1.1);
    for (size_t i = 700; i < 740; i++) {
        sung.items[i].midi = 0;
    }
    judge();
    ck_assert_uint_eq(result->sung_count, 1460);
    ck_assert_double_lt(result->mean_error_cents, 1);
}

START_TEST(drift_is_measured_with_and_without_a_score) {
    sing(0, COUNT, 0, 1);
    const double span_s = sung.items[COUNT - 1].onset_s - 0.5;
    for (size_t i = 0; i < COUNT; i++) {
        sung.items[i].midi -= 1.3 * (sung.items[i].onset_s - 0.5) / span_s;
    }
    ck_assert_int_eq(judge()[COUNT - 1].key_shift_semitones, 0);
    ck_assert_double_eq_tol(result->drift_cents, -130, 3);
    judge_by(nullptr);
    ck_assert_double_eq_tol(result->drift_cents, -130, 3);
}

START_TEST(with_no_score_the_singers_tuning_is_no_error) {
    sing(0, COUNT, 0.4F, 1);
    sung.items[5].midi += 0.25F;
    judge_by(nullptr);
    ck_assert_double_eq_tol(result->tuning_cents, 40, 1);
    ck_assert_double_eq_tol(result->notes.items[5].error_cents, 25, 1);
    ck_assert_double_eq_tol(result->notes.items[6].error_cents, 0, 1);
}

START_TEST(one_passage_with_rubato_lines_up) {
    sing(14, 32, 3, 1);
    for (ws_note *note = sung.items; note < sung.items + sung.count; note++) {
        note->onset_s += 4 + 0.5 * sin(0.6 * note->onset_s);
        note->offset_s += 4 + 0.5 * sin(0.6 * note->offset_s);
    }
    const ws_note_error *notes = judge();
    ck_assert(result->first == 14 && result->end == 32 && !take.is_mismatch);
    for (size_t i = 0; i < sung.count; i++) {
        ck_assert_double_eq_tol(notes[14 + i].sung.onset_s, sung.items[i].onset_s, 0.021);
    }
}

START_TEST(the_score_splits_repeated_notes_that_were_slurred) {
    sing(0, COUNT, 0, 1);
    score.items[11].midi = sung.items[11].midi = score.items[10].midi;
    sung.items[10].offset_s = sung.items[11].onset_s;
    ck_assert_double_eq_tol(judge()[11].sung.onset_s, sung.items[11].onset_s, 0.06);
}

START_TEST(a_note_too_brief_to_hear_alone_is_found_by_its_score) {
    sing(0, COUNT, 3, 1);
    sung.items[12].onset_s = sung.items[12].offset_s - 0.06;
    sung.items[12].midi += 0.2F;
    ck_assert_double_eq_tol(judge()[12].error_cents, 20, 1);
    ck_assert_uint_eq(take.heard.notes.count, COUNT - 1);
}

START_TEST(another_tune_is_a_mismatch) {
    sing(0, COUNT, 0, 1);
    for (uint64_t seed = 20; seed < 30; seed++) {
        ws_array_free(&score);
        score = test_tune(seed, COUNT);
        judge_by(&score);
        ck_assert(take.is_mismatch);
    }
}

/* Out by more than a semitone, uneven, and with a slow scoop into most long notes. */
static ws_notes as_a_beginner(const ws_notes *exact, ws_random *random) {
    ws_notes notes = {};
    for (size_t i = 0; i < exact->count; i++) {
        ws_note note = exact->items[i];
        note.midi += ((float)ws_random_below(random, 41) - 20) / 10;
        note.onset_s += 0.02 * (double)ws_random_below(random, 6);
        if (note.offset_s - note.onset_s > 0.6 && ws_random_below(random, 3)) {
            const ws_note scoop = {note.onset_s, note.onset_s + 0.26, .midi = note.midi - 3};
            ASSERT_OK(ws_array_push(&notes, scoop, &test_error));
            note.onset_s = scoop.offset_s;
        }
        ASSERT_OK(ws_array_push(&notes, note, &test_error));
    }
    return notes;
}

START_TEST(a_beginner_is_graded_on_the_right_tune_alone) {
    sing(0, COUNT, -9, 1.8);
    WS_FREED ws_notes exact = sung;
    WS_FREED ws_notes other = test_tune(8, COUNT);
    ws_random random = {1};
    for (int i = 0; i < 5; i++) {
        sung = as_a_beginner(&exact, &random);
        judge();
        ck_assert_uint_ge(result->sung_count, COUNT - 3);
        ck_assert_double_eq_tol(result->mean_error_cents, 110, 40);
        judge_by(&other);
        ck_assert(take.is_mismatch);
        ws_array_free(&sung);
    }
}

START_TEST(plain_clustering_finds_the_key_and_drops_unsung_notes) {
    sing(0, 30, -7, 1);
    for (size_t i = 0; i < sung.count; i++) {
        sung.items[i].onset_s -= 0.48;
        sung.items[i].offset_s -= 0.48;
    }
    marking.clustering = WS_CLUSTERING_PLAIN;
    judge();
    size_t right = 0;
    for (size_t i = 0; i < sung.count; i++) {
        right += fabsf(take.alignment.sung.items[i].midi - sung.items[i].midi) < 0.05F;
    }
    ck_assert_uint_ge(right, 22); /* a short note beside a long one is often lost */
    ck_assert_float_eq(take.alignment.sung.items[35].midi, 0);
}

START_TEST(the_error_model_counts_the_octave) {
    sing(0, COUNT, -12, 1);
    judge();
    ws_error_model model = {};
    ws_error_model_add(&model, result);
    const int midi = (int)score.items[0].midi;
    ck_assert_double_eq_tol(ws_error_model_variance(&model, midi), 144, 0.01);
    ck_assert(isnan(ws_error_model_variance(&model, 61)));
    const ws_error_tally all = ws_error_model_tally(&model, 0, 127);
    ck_assert(all.count == COUNT && all.squares_in_key < 0.01);

    model = (ws_error_model){.notes = {[59] = {2, 8, 0}, [60] = {1, 1, 0}, [67] = {3, 11, 0}}};
    double ranges[WS_RANGE_COUNT];
    ws_error_model_ranges(&model, ranges);
    ck_assert(ranges[0] == 4 && ranges[1] == 3 && isnan(ranges[2]));
}

TEST_SUITE(a_note_too_brief_to_hear_alone_is_found_by_its_score,
           a_beginner_is_graded_on_the_right_tune_alone,
           a_change_of_key_ends_when_the_singer_comes_back,
           errors_count_from_the_band_or_else_from_the_singers_own_tuning,
           the_summary_has_the_range_the_vibrato_and_the_worst_bar_with_its_words,
           a_long_take_lines_up_past_a_cut, recovers_detunings_in_another_key_and_octave,
           charges_wrong_late_and_missed_notes_to_themselves,
           a_change_of_key_midway_is_reported_once, drift_is_measured_with_and_without_a_score,
           with_no_score_the_singers_tuning_is_no_error, one_passage_with_rubato_lines_up,
           the_score_splits_repeated_notes_that_were_slurred, another_tune_is_a_mismatch,
           plain_clustering_finds_the_key_and_drops_unsung_notes, the_error_model_counts_the_octave)
