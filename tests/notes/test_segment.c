#include "notes/segment.h"
#include "support/test.h"
#include "support/tunes.h"

#include <stdcountof.h>

static ws_notes segment(ws_pitch_frames pitch) {
    ws_notes notes = {};
    ASSERT_OK(ws_segment_pitch(&pitch, &notes, &test_error));
    free(pitch.midi);
    return notes;
}

START_TEST(vibrato_neither_splits_a_note_nor_moves_its_pitch) {
    ws_note items[] = {{.onset_s = 0.2, .offset_s = 5, .midi = 60.3F},
                       {.onset_s = 5, .offset_s = 5.7, .midi = 62.1F},
                       {.onset_s = 5.8, .offset_s = 6.4, .midi = 62.1F}};
    const ws_notes sung = {items, countof(items), 0};
    for (int tenths = 0; tenths <= 10; tenths += 2) {
        ws_notes notes = segment(test_pitch_of(&sung, 0.1F * tenths));
        ck_assert_uint_eq(notes.count, 3);
        for (size_t i = 0; i < 3; i++) {
            ck_assert_float_eq_tol(notes.items[i].midi, items[i].midi, 0.04);
            ck_assert_double_eq_tol(notes.items[i].onset_s, items[i].onset_s, 0.11);
        }
        ws_array_free(&notes);
    }
}

START_TEST(a_slide_is_no_note_and_a_legato_semitone_is) {
    ws_note items[] = {{.onset_s = 0, .offset_s = 0.7, .midi = 57},
                       {.onset_s = 0.7, .offset_s = 1.4, .midi = 64},
                       {.onset_s = 1.4, .offset_s = 1.8, .midi = 65}};
    const ws_notes sung = {items, countof(items), 0};
    const ws_pitch_frames pitch = test_pitch_of(&sung, 0);
    for (int i = 0; i < 14; i++) {
        pitch.midi[28 + i] = 57 + 0.5F * i;
    }
    ws_notes notes = segment(pitch);
    ck_assert_uint_eq(notes.count, 3);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_float_eq_tol(notes.items[i].midi, items[i].midi, 0.04);
    }
    ws_array_free(&notes);
}

TEST_SUITE(vibrato_neither_splits_a_note_nor_moves_its_pitch,
           a_slide_is_no_note_and_a_legato_semitone_is)
