/* The singing chooses the line, in files as people really make them. */
#include "base/scope.h"
#include "support/scores.h"
#include "support/test.h"
#include "support/tunes.h"

#include <math.h>

constexpr int COUNT = 16;

static ws_notes moved(const ws_notes *notes, float semitones) {
    ws_notes copy = {};
    ASSERT_OK(ws_array_append(&copy, notes->items, notes->count, &test_error));
    for (size_t i = 0; i < copy.count; i++) {
        copy.items[i].midi += semitones;
    }
    return copy;
}

/* A note for each bar, so many steps of the scale above its chord's root. */
static ws_notes chord_tones(size_t steps) {
    static const float scale[] = {60, 62, 64, 65, 67, 69, 71, 72, 74};
    static const size_t roots[] = {0, 3, 4, 0};
    ws_notes tones = {};
    for (size_t bar = 0; bar < countof(roots); bar++) {
        const ws_note tone = {2.0 * bar, 2.0 * bar + 2, .midi = scale[roots[bar] + steps]};
        ASSERT_OK(ws_array_push(&tones, tone, &test_error));
    }
    return tones;
}

/* An exact take of `tune` must get full marks, from this part and line. */
static void assert_follows(const ws_notes *tune, const char *track, const char *part,
                           const char *line) {
    WS_FREED ws_notes sung = test_rendering(tune, 0, tune->count, 0, 1.2);
    WS_SCOPED(ws_performance_free) ws_performance take = test_grade(&sung, "x.mid", track);
    ck_assert_str_eq(take.line.part_name, part);
    ck_assert_str_eq(take.line.name, line);
    ck_assert_uint_eq(take.intonation.sung_count, tune->count);
    ck_assert_int_eq(take.intonation.key_shift_semitones, 0);
    ck_assert_double_lt(take.intonation.mean_error_cents, 1);
}

START_TEST(two_singers_share_a_staff) {
    WS_FREED ws_notes tune = test_tune(1, COUNT);
    WS_FREED ws_notes soprano = moved(&tune, 12);
    WS_FREED ws_notes alto = moved(&tune, 0);
    WS_FREED ws_notes other = test_tune(2, COUNT);
    WS_FREED ws_notes bass = moved(&other, -12);
    for (size_t i = 0; i < COUNT; i++) {
        alto.items[i].midi = fminf(other.items[COUNT - 1 - i].midi, soprano.items[i].midi - 3);
    }
    const test_track tracks[] = {{"Women", .notes = {soprano, alto}}, {"Men", 1, .notes = {bass}}};
    test_write_tracks("x.mid", tracks, 2, 0);
    assert_follows(&alto, "Women", "Women", "lower");
    assert_follows(&alto, nullptr, "Women", "lower");
    assert_follows(&soprano, nullptr, "Women", "upper");
    assert_follows(&bass, nullptr, "Men", "");

    WS_FREED ws_notes sung = test_rendering(&alto, 0, COUNT, 0, 1);
    WS_SCOPED(ws_performance_free) ws_performance take = test_grade(&sung, "x.mid", "1/upper");
    ck_assert_str_eq(take.line.name, "upper");
}

START_TEST(parallel_lines_are_told_apart_by_the_written_key) {
    WS_FREED ws_notes lower = test_tune(1, COUNT);
    WS_FREED ws_notes upper = moved(&lower, 5);
    test_write_tracks("x.mid", &(test_track){"Duet", .notes = {upper, lower}}, 1, 0);
    assert_follows(&lower, nullptr, "Duet", "lower");
}

START_TEST(a_melody_shares_its_channel_with_chords_that_cross_it) {
    WS_FREED ws_notes tune = test_tune(3, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        tune.items[i].onset_s = 0.5 * i;
        tune.items[i].offset_s = 0.5 * i + 0.5;
    }
    WS_FREED ws_notes roots = chord_tones(0);
    WS_FREED ws_notes fifths = chord_tones(4);
    test_write_tracks("x.mid", &(test_track){"Voice", .notes = {tune, roots, fifths}}, 1, 0);
    assert_follows(&tune, nullptr, "Voice", "moving");
}

START_TEST(a_name_only_breaks_a_tie) {
    WS_FREED ws_notes tune = test_tune(4, COUNT);
    WS_FREED ws_notes pad = test_tune(5, COUNT);
    test_track tracks[] = {{"Voice Oohs", .notes = {pad}}, {"Lead", 1, .notes = {tune}}};
    test_write_tracks("x.mid", tracks, 2, 0);
    assert_follows(&tune, nullptr, "Lead", "");
    const test_track doubled[] = {{"Flute", .notes = {tune}}, {"Vocal", 1, .notes = {tune}}};
    test_write_tracks("x.mid", doubled, 2, 0);
    assert_follows(&tune, nullptr, "Vocal", "");
    assert_follows(&tune, "flute", "Flute", "");
}

START_TEST(pitch_bends_count) {
    WS_FREED ws_notes tune = test_tune(6, COUNT);
    for (int bend = -2; bend <= 2; bend++) {
        test_write_tracks("x.mid", &(test_track){"Voice", .notes = {tune}, .bend = bend}, 1, 0);
        assert_follows(&tune, nullptr, "Voice", "");
    }
}

START_TEST(an_upbeat_is_bar_0) {
    WS_FREED ws_notes tune = test_tune(7, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        tune.items[i].onset_s = 0.5 * i;
        tune.items[i].offset_s = 0.5 * i + 0.5;
    }
    test_write_tracks("x.mid", &(test_track){"Voice", .notes = {tune}}, 1, 1);
    WS_FREED ws_notes sung = test_rendering(&tune, 0, COUNT, 0, 1);
    WS_SCOPED(ws_performance_free) ws_performance take = test_grade(&sung, "x.mid", nullptr);
    ck_assert_uint_eq(take.notes.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_int_eq(take.notes.items[i].bar, (i + 3) / 4);
        ck_assert_float_eq_tol(take.notes.items[i].beat, 1 + (i + 3) % 4, 1e-3);
    }
}

TEST_SUITE(two_singers_share_a_staff, parallel_lines_are_told_apart_by_the_written_key,
           a_melody_shares_its_channel_with_chords_that_cross_it, a_name_only_breaks_a_tie,
           pitch_bends_count, an_upbeat_is_bar_0)
