#include "notes/midi_write.h"
#include "notes/score.h"
#include "support/test.h"
#include "support/tunes.h"

#include <stdcountof.h>

#define HEADER(format, tracks, division) "MThd\0\0\0\6\0" format "\0" tracks division
#define END "\0\xff\x2f\0"
#define PARSE(text, track, score) parse(text, sizeof(text) - 1, track, score)

static int parse(const void *bytes, size_t size, const char *track, ws_notes *score) {
    ws_midi midi;
    *score = (ws_notes){};
    WS_TRY(ws_midi_parse(bytes, size, "x.mid", &midi, &test_error));
    const int status = ws_score_from_midi(&midi, "x.mid", track, score, &test_error);
    ws_midi_free(&midi);
    return status;
}

static void assert_note(const ws_notes *score, size_t i, double onset_s, double offset_s,
                        float midi) {
    ck_assert_uint_gt(score->count, i);
    ck_assert_double_eq_tol(score->items[i].onset_s, onset_s, 1e-3);
    ck_assert_double_eq_tol(score->items[i].offset_s, offset_s, 1e-3);
    ck_assert_float_eq(score->items[i].midi, midi);
}

/* 3/4, and twice as fast from the second beat. The notes use running status, across a meta event,
 * and velocity zero. An unknown chunk lies between the tracks. */
static const char WALTZ[] =
    HEADER("\1", "\2", "\0\x60") "MTrk\0\0\0\x13"
                                 "\0\xff\x58\4\3\2\x18\x08"
                                 "\x60\xff\x51\3\x03\xd0\x90" END "Junk\0\0\0\2??"
                                 "MTrk\0\0\0\x1d"
                                 "\0\x90\x3c\x40"
                                 "\x60\x3c\0"
                                 "\0\xff\6\1A"
                                 "\0\x3e\x40"
                                 "\x82\0\x3e\0"
                                 "\x20\x40\x40"
                                 "\x60\x40\0" END;

START_TEST(follows_tempo_metre_and_running_status) {
    ws_notes score;
    ASSERT_OK(PARSE(WALTZ, nullptr, &score));
    assert_note(&score, 0, 0, 0.5, 60);
    assert_note(&score, 1, 0.5, 0.5 + 0.25 * 256 / 96, 62);
    assert_note(&score, 2, 1.25, 1.5, 64);
    ck_assert_int_eq(score.items[2].bar, 2);
    ck_assert_float_eq_tol(score.items[2].beat, 2, 1e-4);
    ws_array_free(&score);
}

START_TEST(smpte_time_ignores_tempo) {
    ws_notes score;
    ASSERT_OK(PARSE(HEADER("\0", "\1", "\xe7\x28") "MTrk\0\0\0\x14"
                                                   "\0\xff\x51\3\x03\xd0\x90"
                                                   "\x64\x90\x3c\x40"
                                                   "\x83\x74\x80\x3c\0" END,
                    nullptr, &score));
    assert_note(&score, 0, 0.1, 0.6, 60);
    ws_array_free(&score);
}

START_TEST(a_note_struck_again_before_its_release_is_two_notes) {
    ws_notes score;
    ASSERT_OK(PARSE(HEADER("\0", "\1", "\0\x60") "MTrk\0\0\0\x11"
                                                 "\0\x90\x3c\x40"
                                                 "\x60\x3c\x40"
                                                 "\0\x3c\0"
                                                 "\x60\x3c\0" END,
                    nullptr, &score));
    assert_note(&score, 0, 0, 0.5, 60);
    assert_note(&score, 1, 0.5, 1, 60);
    ws_array_free(&score);
}

START_TEST(format_2_plays_its_tracks_in_turn) {
    ws_notes score;
    ASSERT_OK(PARSE(HEADER("\2", "\2", "\0\x60") "MTrk\0\0\0\x0b\0\x90\x3c\x40\x60\x3c\0" END
                                                 "MTrk\0\0\0\x0b\0\x90\x3e\x40\x60\x3e\0" END,
                    nullptr, &score));
    assert_note(&score, 0, 0, 0.5, 60);
    assert_note(&score, 1, 0.5, 1, 62);
    ws_array_free(&score);
}

START_TEST(a_format_2_track_with_two_channels_keeps_its_order) {
    ws_notes score;
    ASSERT_OK(PARSE(HEADER("\2", "\1", "\0\x60") "MTrk\0\0\0\x19"
                                                 "\0\x91\x48\x40\0\x90\x3c\x40"
                                                 "\x60\x3c\0\0\x3e\x40\x60\x3e\0\0\x81\x48\0" END,
                    nullptr, &score));
    assert_note(&score, 0, 0, 0.5, 60);
    assert_note(&score, 1, 0.5, 1, 62);
    ws_array_free(&score);
}

START_TEST(every_truncation_is_an_error) {
    ws_notes score;
    for (size_t size = 0; size < sizeof WALTZ - 1; size++) {
        ASSERT_FAILS(parse(WALTZ, size, nullptr, &score), size < 4 ? "not a MIDI" : "damaged MIDI");
    }
}

START_TEST(written_notes_come_back_in_the_singers_tuning) {
    ws_notes tune = test_tune(1, 30);
    ws_notes sung = test_rendering(&tune, 0, 30, 0.42F, 9);
    sung.items[3].midi += 0.2F; /* nearer the next semitone at A = 440 Hz */
    ws_bytes file = {};
    ws_notes score;
    ASSERT_OK(ws_midi_encode(&sung, &file, &test_error));
    ASSERT_OK(parse(file.items, file.count, "voice", &score));
    for (size_t i = 0; i < 30; i++) {
        assert_note(&score, i, sung.items[i].onset_s, sung.items[i].offset_s, tune.items[i].midi);
    }
    ws_array_free(&file);
    ws_array_free(&score);
    ws_array_free(&sung);
    ws_array_free(&tune);
}

START_TEST(finds_the_melody_among_bass_chords_and_drums) {
    ws_midi_part parts[] = {{.channel = 9, .notes = test_tune(1, 90)},
                            {.notes = test_tune(2, 60)},
                            {.notes = test_tune(3, 40)},
                            {.notes = test_tune(4, 120)}};
    for (size_t i = 0; i < 120; i++) {
        parts[1].notes.items[i / 2].midi -= 12;
        parts[3].notes.items[i].onset_s = parts[3].notes.items[i - i % 3].onset_s;
    }
    const ws_midi midi = {.parts = parts, .part_count = countof(parts)};
    ck_assert_uint_eq(ws_melody_part(&midi), 2);
    strcpy(parts[1].name, "Lead Vocal"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    ck_assert_uint_eq(ws_melody_part(&midi), 1);

    ws_notes score;
    ASSERT_OK(ws_score_from_midi(&midi, "x.mid", "4", &score, &test_error));
    ck_assert_uint_eq(score.count, 40);
    ws_array_free(&score);
    ASSERT_FAILS(ws_score_from_midi(&midi, "x.mid", "5", &score, &test_error), "2 \"Lead Vocal\"");
    const ws_midi drums = {.parts = parts, .part_count = 1};
    ASSERT_FAILS(ws_score_from_midi(&drums, "x.mid", nullptr, &score, &test_error),
                 "no pitched notes");
    for (size_t i = 0; i < countof(parts); i++) {
        ws_array_free(&parts[i].notes);
    }
}

TEST_SUITE(a_format_2_track_with_two_channels_keeps_its_order,
           follows_tempo_metre_and_running_status, smpte_time_ignores_tempo,
           a_note_struck_again_before_its_release_is_two_notes, format_2_plays_its_tracks_in_turn,
           every_truncation_is_an_error, written_notes_come_back_in_the_singers_tuning,
           finds_the_melody_among_bass_chords_and_drums)
