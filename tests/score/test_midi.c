#include "base/scope.h"
#include "notes/midi_write.h"
#include "score/midi_read.h"
#include "score/tracks.h"
#include "support/scores.h"
#include "support/test.h"
#include "support/tunes.h"

#define HEADER(format, tracks, division) "MThd\0\0\0\6\0" format "\0" tracks division
#define END "\0\xff\x2f\0"
#define PARSE(text, track, score) parse(text, sizeof(text) - 1, track, score)

/* Gives the last of the lines. */
static int parse(const void *bytes, size_t size, const char *track, ws_notes *score) {
    WS_SCOPED(ws_arrangement_free) ws_arrangement midi = {};
    WS_SCOPED(ws_score_lines_free) ws_score_lines lines = {};
    *score = (ws_notes){};
    WS_TRY(ws_midi_parse(bytes, size, "x.mid", &midi, &test_error));
    WS_TRY(ws_arrangement_lines(&midi, "x.mid", track, &lines, &test_error));
    const ws_notes *last = &lines.items[lines.count - 1].notes;
    return ws_array_append(score, last->items, last->count, &test_error);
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

START_TEST(a_bend_follows_its_range_and_a_bend_within_a_note_makes_two) {
    WS_FREED ws_notes score = {};
    ASSERT_OK(PARSE(HEADER("\0", "\1", "\0\x60") "MTrk\0\0\0\x1a"
                                                 "\0\xb0\x65\0\0\x64\0\0\6\x0c"
                                                 "\0\x90\x3c\x40"
                                                 "\x60\xe0\0\x60"
                                                 "\x60\x80\x3c\0" END,
                    nullptr, &score));
    assert_note(&score, 0, 0, 0.5, 60);
    assert_note(&score, 1, 0.5, 1, 66);
}

/* The part that comes first, or 0 for a failure. */
static size_t likeliest_part(const test_track *tracks, size_t count, const char *track) {
    test_write_tracks("x.mid", tracks, count, 0);
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    return ws_sheet_read(nullptr, &(ws_input){.name = "x.mid"}, track, &sheet, &test_error)
               ? 0
               : sheet.lines.items->part_number;
}

START_TEST(finds_the_melody_among_bass_chords_and_drums) {
    test_track tracks[] = {{"", WS_MIDI_DRUM_CHANNEL, .notes = {test_tune(1, 90)}},
                           {"", 0, .notes = {test_tune(2, 60)}},
                           {"", 1, .notes = {test_tune(3, 40)}},
                           {"", 2, .notes = {test_tune(4, 120)}}};
    ws_note *chords = tracks[3].notes->items;
    for (size_t i = 0; i < tracks[1].notes->count; i++) {
        tracks[1].notes->items[i].midi -= 24;
    }
    for (size_t i = 0; i < tracks[3].notes->count; i++) {
        chords[i].onset_s = chords[i - i % 3].onset_s;
    }
    ck_assert_uint_eq(likeliest_part(tracks, 4, nullptr), 3);
    tracks[1].name = "Lead Vocal";
    ck_assert_uint_eq(likeliest_part(tracks, 4, nullptr), 2);
    ck_assert_uint_eq(likeliest_part(tracks, 4, "4"), 4);
    ASSERT_FAILS(!likeliest_part(tracks, 4, "5"), "2 \"Lead Vocal\"");
    ASSERT_FAILS(!likeliest_part(tracks, 1, nullptr), "no pitched notes");
    for (size_t i = 0; i < countof(tracks); i++) {
        ws_array_free(tracks[i].notes);
    }
}

TEST_SUITE(a_format_2_track_with_two_channels_keeps_its_order,
           follows_tempo_metre_and_running_status, smpte_time_ignores_tempo,
           a_note_struck_again_before_its_release_is_two_notes, format_2_plays_its_tracks_in_turn,
           every_truncation_is_an_error, written_notes_come_back_in_the_singers_tuning,
           a_bend_follows_its_range_and_a_bend_within_a_note_makes_two,
           finds_the_melody_among_bass_chords_and_drums)
