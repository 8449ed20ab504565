/* The commands about notes and tunes, on synthetic singing. */
#include "base/scope.h"
#include "demo/synthesiser.h"
#include "support/scores.h"
#include "support/shell.h"
#include "support/tunes.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

constexpr int COUNT = 20;
constexpr int SHIFT = -3;
constexpr int RATE = 16000;

static double detuning_cents(size_t i) {
    return 35 * sin(2.3 * (double)i);
}

static void write_tune(const char *path, uint64_t seed) {
    ws_notes tune = test_tune(seed, COUNT);
    test_write_midi(path, &tune);
    ws_array_free(&tune);
}

static void write_notes(const char *path, const synth_voice *voice, const ws_notes *sung,
                        double sar_db, uint64_t band_seed) {
    synth_note notes[COUNT];
    for (size_t i = 0; i < sung->count; i++) {
        const ws_note *note = &sung->items[i];
        notes[i] = (synth_note){note->onset_s, note->offset_s, note->midi, (int)(i % 5)};
    }
    ws_floats samples = {};
    ASSERT_OK(synth_sing_notes(voice, notes, sung->count,
                               sung->items[sung->count - 1].offset_s + 0.3, RATE, &samples,
                               &test_error));
    ASSERT_OK(isfinite(sar_db) ? synth_add_band(band_seed, sar_db, RATE, &samples, &test_error)
                               : 0);
    ASSERT_OK(synth_write_wav(path, &samples, RATE, &test_error));
    ws_array_free(&samples);
}

/* Sings the tune of this seed, transposed, slower and out of tune. The caller frees the notes. */
static ws_notes write_singing(const char *path, uint64_t seed, double sar_db) {
    WS_FREED ws_notes tune = test_tune(seed, COUNT);
    ws_notes sung = test_rendering(&tune, 0, COUNT, SHIFT, 1.6);
    for (size_t i = 0; i < COUNT; i++) {
        sung.items[i].midi += detuning_cents(i) / 100;
    }
    write_notes(path, SYNTH_VOICES, &sung, sar_db, seed);
    return sung;
}

static void write_exactly(const char *path, const synth_voice *voice, float shift, double stretch,
                          double sar_db) {
    WS_FREED ws_notes tune = test_tune(5, COUNT);
    WS_FREED ws_notes sung = test_rendering(&tune, 0, COUNT, shift, stretch);
    write_notes(path, voice, &sung, sar_db, 1);
}

static void write_solo(const char *path, uint64_t seed) {
    free(write_singing(path, seed, INFINITY).items);
}

/* A number in the last command's JSON: at the top, or in item i of `list`. NaN if there is none. */
static double number(const char *list, size_t i, const char *key) {
    json_t *result = json_loads(test_out, JSON_DISABLE_EOF_CHECK, nullptr);
    const json_t *value =
        json_object_get(list ? json_array_get(json_object_get(result, list), i) : result, key);
    const double found = json_is_number(value) ? json_number_value(value) : NAN;
    json_decref(result);
    return found;
}

START_TEST(notes_are_found_alone_and_over_a_band) {
    write_solo("solo.wav", 5);
    ws_notes sung = write_singing("band.wav", 5, 8);
    FILE *file = fopen("notes.csv", "w");
    ck_assert_ptr_nonnull(file);
    fputs("onset_s,offset_s,midi\n", file);
    for (size_t i = 0; i < COUNT; i++) {
        fprintf(file, "%f,%f,%f\n", sung.items[i].onset_s, sung.items[i].offset_s,
                sung.items[i].midi);
    }
    fclose(file);
    ASSERT_RUNS("printf 'path,notes\\nsolo.wav,notes.csv' | whosings evaluate notes --json -");
    ck_assert_double_ge(number(nullptr, 0, "f1"), 0.9);
    ASSERT_RUNS("printf 'path,notes\\nband.wav,notes.csv' | whosings evaluate notes --json -");
    ck_assert_double_ge(number(nullptr, 0, "f1"), 0.7);
    ASSERT_RUNS("whosings notes --json --start %f solo.wav", sung.items[4].onset_s - 0.04);
    ck_assert_double_eq_tol(number("notes", 1, "onset_s"), sung.items[5].onset_s, 0.05);
    ws_array_free(&sung);
}

START_TEST(the_midi_that_notes_writes_is_a_score_for_the_same_singing) {
    write_solo("take.wav", 5);
    ASSERT_RUNS("whosings notes -o out take.wav >/dev/null && whosings intonation --json --score "
                "out/take.mid take.wav");
    ck_assert_double_eq(number(nullptr, 0, "key_shift_semitones"), 0);
    ck_assert_double_lt(number(nullptr, 0, "mean_error_cents"), 30);
    ASSERT_EXITS(1, "whosings notes -o out take.wav");
    ASSERT_CONTAINS(test_err, "--force");
}

START_TEST(intonation_recovers_detunings_and_refuses_the_wrong_score) {
    write_tune("right.mid", 5);
    write_tune("wrong.mid", 6);
    write_solo("take.wav", 5);
    ASSERT_RUNS("whosings intonation --json --score right.mid --a4 440 -o out take.wav");
    ck_assert_double_eq(number(nullptr, 0, "key_shift_semitones"), SHIFT);
    size_t close_count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        close_count += fabs(number("notes", i, "error_cents") - detuning_cents(i)) <= 10;
    }
    ck_assert_uint_ge(close_count, COUNT - 2); /* this singer wavers of its own accord */
    ASSERT_RUNS("cat out/{take.clusters,take.chroma,variances}.svg | grep -c '</svg>'");
    ck_assert_str_eq(test_out, "3\n");
    ASSERT_RUNS("whosings intonation --json --score wrong.mid take.wav");
    ASSERT_CONTAINS(test_out, "\"status\":\"score_mismatch\"");
    ASSERT_RUNS("whosings notes --score wrong.mid take.wav");
    ASSERT_CONTAINS(test_err, "does not follow its score");
    ASSERT_EXITS(1, "head -c 60 right.mid >cut.mid; whosings intonation --score cut.mid take.wav");
    ASSERT_CONTAINS(test_err, "cut.mid is a damaged MIDI file");
}

START_TEST(a_singer_alone_keeps_their_tuning_and_one_over_a_band_takes_the_bands) {
    write_tune("tune.mid", 5);
    write_exactly("alone.wav", SYNTH_VOICES, -1.6F, 1.6, INFINITY);
    ASSERT_RUNS("whosings intonation --json --score tune.mid alone.wav");
    ck_assert_double_lt(number(nullptr, 0, "mean_error_cents"), 8);
    ASSERT_RUNS("whosings intonation --score tune.mid alone.wav");
    ASSERT_CONTAINS(test_out, "key: two semitones lower\ntuning: the singer's own, A = 45");

    write_exactly("band.wav", SYNTH_VOICES, 0.3F, 1.6, 3);
    ASSERT_RUNS("ff -i band.wav -af asetrate=15770 low.wav\n" /* 25 cents lower */
                "whosings intonation --json --score tune.mid low.wav");
    ASSERT_CONTAINS(test_out, "\"reference\":\"band\"");
    ck_assert_double_eq_tol(number(nullptr, 0, "reference_cents"), -25, 6);
    ck_assert_double_eq_tol(number(nullptr, 0, "mean_error_cents"), 30, 8);
}

START_TEST(notes_are_named_in_the_singers_tuning) {
    ws_note scale[] = {{0.4, 0.9, .midi = 59.53F},
                       {1, 1.5, .midi = 61.47F},
                       {1.6, 2.1, .midi = 63.48F},
                       {2.2, 2.7, .midi = 64.56F},
                       {2.8, 3.3, .midi = 66.65F}};
    write_notes("take.wav", SYNTH_VOICES, &(ws_notes){scale, countof(scale), 0}, INFINITY, 0);
    ASSERT_RUNS("whosings notes --csv take.wav | cut -d, -f6 | xargs");
    ck_assert_str_eq(test_out, "note C4 D4 E4 F4 G4\n");
}

START_TEST(a_wide_vibrato_splits_no_note) {
    synth_voice voice = SYNTH_VOICES[0];
    voice.vibrato_cents = 80;
    write_exactly("take.wav", &voice, 0, 2.5, INFINITY);
    ASSERT_RUNS("whosings notes --csv take.wav | wc -l");
    ck_assert_str_eq(test_out, "21\n");
}

START_TEST(a_recording_over_a_band_serves_as_the_score) {
    write_exactly("teacher.wav", &SYNTH_VOICES[2], 2.2F, 1.3, 6);
    write_solo("take.wav", 5);
    write_solo("other.wav", 6);
    ASSERT_RUNS("whosings intonation --json --score teacher.wav take.wav other.wav");
    ck_assert_double_eq(number(nullptr, 0, "key_shift_semitones"), SHIFT - 2);
    ck_assert_double_eq_tol(number(nullptr, 0, "mean_error_cents"), 22, 6);
    ASSERT_CONTAINS(strchr(test_out, '\n'), "score_mismatch");
    ASSERT_EXITS(1, "ff -f lavfi -i anullsrc -t 1 no.wav; whosings notes --score no.wav take.wav");
    ASSERT_CONTAINS(test_err, "nobody sings in no.wav");
}

START_TEST(a_scores_lines_are_listed_and_its_notes_serve_again_as_a_table) {
    WS_FREED ws_notes tune = test_tune(5, COUNT);
    WS_FREED ws_notes drone = test_tune(5, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        drone.items[i].midi = 48;
    }
    test_write_tracks("x.mid", &(test_track){"Choir", .notes = {tune, drone}}, 1, 0);
    ASSERT_RUNS("whosings score x.mid");
    ASSERT_CONTAINS(test_out, "1/lower     20  C3      C3       Choir");
    write_solo("take.wav", 5);
    ASSERT_RUNS("whosings score --csv --track 1/upper x.mid >x.csv; whosings tunes add x.csv >log\n"
                "whosings intonation --json --score x.csv take.wav");
    ck_assert_double_eq(number(nullptr, 0, "key_shift_semitones"), SHIFT);
}

START_TEST(a_faulty_wait_before_a_tracks_end_loses_no_note) {
    static const char file[] = "MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0\x15"
                               "\0\x90\x3c\x40\x60\x3c\0\0\x3e\x40\x60\x3e\0"
                               "\x8f\xff\xff\xff\x7f\xff\x2f\0";
    test_write_file("x.mid", file, sizeof file - 1);
    ASSERT_RUNS("whosings tunes add --json x.mid");
    ck_assert_double_eq(number(nullptr, 0, "note_count"), 2);
    ASSERT_CONTAINS(test_out, "every note was read");
}

START_TEST(a_whistle_has_notes_and_a_test_tone_or_noise_has_none) {
    ASSERT_RUNS("ff -f lavfi -i 'aevalsrc=0.3*sin(2*PI*t*(1000+250*floor(t)))' -t 3 whistle.wav\n"
                "whosings notes --json whistle.wav");
    for (size_t i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(number("notes", i, "midi"), ws_hz_to_midi(1000 + 250 * i), 0.02);
    }
    ASSERT_RUNS("ff -f lavfi -i sine=440 -t 3 1.wav; ff -f lavfi -i "
                "anoisesrc=c=pink:r=16000:seed=1 -t 3 2.wav\n"
                "ff -f lavfi -i anullsrc -t 1 3.wav\n"
                "for command in notes intonation; do whosings $command --json ?.wav; done | grep "
                "-c no_voice");
    ck_assert_str_eq(test_out, "6\n");
}

START_TEST(enrolment_with_a_score_teaches_the_error_model_once) {
    write_tune("tune.mid", 5);
    write_solo("take.wav", 5);
    ASSERT_RUNS(
        "whosings enroll --singer Ann take.wav >/dev/null; whosings singers show --json Ann");
    ASSERT_CONTAINS(test_out, "\"error_model\":[]");
    ASSERT_RUNS("whosings enroll --singer Ann --score tune.mid take.wav >/dev/null; whosings "
                "singers show --json Ann | tee first");
    ck_assert_double_eq_tol(number("error_model", 0, "variance"), SHIFT * SHIFT, 2.5);
    ck_assert_double_lt(number("error_model", 0, "variance_in_key"), 0.3);
    ASSERT_RUNS("whosings enroll --singer Ann --score tune.mid take.wav\n"
                "whosings singers show --json Ann | cmp - first && whosings singers show Ann");
    ASSERT_CONTAINS(test_out, "variance_in_key");
}

START_TEST(tunes_are_added_found_and_removed) {
    write_solo("hum.wav", 5);
    ASSERT_EXITS(1, "mkdir tunes; whosings hum hum.wav");
    ASSERT_CONTAINS(test_err, "there are no tunes");
    for (int seed = 1; seed <= 12; seed++) {
        char path[32];
        snprintf(path, sizeof path, "tunes/No. %d.MID", seed);
        write_tune(path, seed);
    }
    ASSERT_EXITS(1, "echo text >tunes/bad.mid; whosings tunes add tunes");
    ASSERT_CONTAINS(test_err, "bad.mid is not a MIDI file");
    ASSERT_RUNS("whosings tunes add --name 'no. 5' - <'tunes/No. 5.MID'");
    ASSERT_CONTAINS(test_out, "unchanged");
    ASSERT_RUNS(
        "for m in contour edit eigen; do whosings hum --csv --top 1 --matcher $m hum.wav; done\n"
        "whosings melody --csv hum.wav | whosings hum --csv --top 1 -");
    ASSERT_RUNS("grep -c ',1,No. 5,.*,-3,' <<'END'\n%sEND", test_out);
    ck_assert_str_eq(test_out, "4\n");
    ASSERT_RUNS("whosings hum --json hum.wav");
    ASSERT_CONTAINS(test_out, "\"status\":\"ok\",\"tune\":\"No. 5\"");
    ASSERT_EXITS(1, "whosings tunes remove 'No. 4' 'No. 13'");
    ASSERT_RUNS("whosings tunes remove 'NO. 5' >/dev/null; whosings tunes list --json | wc -l");
    ck_assert_str_eq(test_out, "11\n");
    ASSERT_RUNS("whosings hum --json hum.wav");
    ASSERT_CONTAINS(test_out, "\"status\":\"ok\",\"tune\":null");

    free(write_singing("record.wav", 5, 5).items);
    ASSERT_RUNS(
        "whosings tunes add record.wav >/dev/null\n"
        "printf 'path,song\\nhum.wav,record\\nhum.wav,No. 4' | whosings evaluate hum --json -");
    ck_assert_double_eq(number(nullptr, 0, "tune_count"), 12);
    ck_assert_double_eq(number(nullptr, 0, "top_1"), 0.5);
}

TEST_SUITE(a_scores_lines_are_listed_and_its_notes_serve_again_as_a_table,
           a_singer_alone_keeps_their_tuning_and_one_over_a_band_takes_the_bands,
           notes_are_named_in_the_singers_tuning, a_wide_vibrato_splits_no_note,
           a_recording_over_a_band_serves_as_the_score,
           a_faulty_wait_before_a_tracks_end_loses_no_note, notes_are_found_alone_and_over_a_band,
           the_midi_that_notes_writes_is_a_score_for_the_same_singing,
           intonation_recovers_detunings_and_refuses_the_wrong_score,
           a_whistle_has_notes_and_a_test_tone_or_noise_has_none,
           enrolment_with_a_score_teaches_the_error_model_once, tunes_are_added_found_and_removed)
