#include "notes/edges.h"
#include "support/test.h"

#include <math.h>

constexpr int COUNT = 60;

static float midi[COUNT];
static ws_edge edges[COUNT];

/* One sounding stretch at MIDI 60, marked at frame 5. */
static void hold(void) {
    for (size_t i = 5; i < COUNT; i++) {
        midi[i] = 60;
        edges[i] = (ws_edge){.onset = i == 5, .sounding = 1};
    }
}

static void assert_second_note(size_t count, double onset_s, float pitch) {
    ws_notes notes = {};
    ASSERT_OK(ws_notes_from_edges(&(ws_pitch_frames){midi, COUNT, 10}, edges, &notes, &test_error));
    ck_assert_uint_eq(notes.count, count);
    ck_assert_double_eq_tol(notes.items[1].onset_s, 10 + onset_s, 1e-3);
    ck_assert_float_eq_tol(notes.items[1].midi, pitch, 0.01);
    ws_array_free(&notes);
}

START_TEST(a_mark_splits_one_pitch_between_frames) {
    hold();
    edges[30].onset = edges[31].onset = 0.8F;
    assert_second_note(2, 0.61, 60);
}

START_TEST(an_unmarked_step_splits_a_note) {
    hold();
    for (size_t i = 48; i < COUNT; i++) {
        midi[i] = 61;
    }
    assert_second_note(2, 0.96, 61);
}

START_TEST(a_slide_that_is_marked_twice_is_no_note) {
    hold();
    for (size_t i = 30; i < COUNT; i++) {
        midi[i] = 60 + WS_MIN(i - 30, 7);
    }
    edges[30].onset = edges[37].onset = 1;
    assert_second_note(2, 0.6, 67);
}

/* A scoop to MIDI 60, and then a vibrato, with marks this sure at the step and within. */
static size_t count_with_vibrato(float onset) {
    hold();
    for (size_t i = 5; i < COUNT; i++) {
        midi[i] = i < 15 ? 58.5F : 60 + 0.7F * sinf(0.7F * i);
    }
    edges[15].onset = edges[33].onset = edges[42].onset = onset;
    ws_notes notes = {};
    ASSERT_OK(ws_notes_from_edges(&(ws_pitch_frames){midi, COUNT, 0}, edges, &notes, &test_error));
    ck_assert_double_eq_tol(notes.items[0].onset_s, 0.1, 1e-3);
    ck_assert_float_eq_tol(notes.items[notes.count - 1].midi, 60, 0.05);
    free(notes.items);
    return notes.count;
}

START_TEST(a_held_note_with_a_scoop_and_vibrato_is_one_note_unless_its_marks_are_sure) {
    ck_assert_uint_eq(count_with_vibrato(0.6F), 1);
    ck_assert_uint_eq(count_with_vibrato(0.95F), 4);
}

TEST_SUITE(a_held_note_with_a_scoop_and_vibrato_is_one_note_unless_its_marks_are_sure,
           a_mark_splits_one_pitch_between_frames, an_unmarked_step_splits_a_note,
           a_slide_that_is_marked_twice_is_no_note)
