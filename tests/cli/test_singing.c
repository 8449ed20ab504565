/* The commands about notes and tunes, on synthetic singing. */
#include "demo/synthesiser.h"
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

/* Sings the tune of this seed, transposed, slower and out of tune. The caller frees the notes. */
static ws_notes write_singing(const char *path, uint64_t seed, double sar_db) {
    ws_notes tune = test_tune(seed, COUNT);
    ws_notes sung = test_rendering(&tune, 0, COUNT, SHIFT, 1.6);
    synth_note notes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        ws_note *note = &sung.items[i];
        note->midi += detuning_cents(i) / 100;
        notes[i] = (synth_note){note->onset_s, note->offset_s, note->midi, (int)(i % 5)};
    }
    ws_floats samples = {};
    ASSERT_OK(synth_sing_notes(&SYNTH_VOICES[0], notes, COUNT, notes[COUNT - 1].offset_s + 0.3,
                               RATE, &samples, &test_error));
    ASSERT_OK(isfinite(sar_db) ? synth_add_band(seed, sar_db, RATE, &samples, &test_error) : 0);
    ASSERT_OK(synth_write_wav(path, &samples, RATE, &test_error));
    ws_array_free(&samples);
    ws_array_free(&tune);
    return sung;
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
    ASSERT_RUNS("whosings intonation --json --score right.mid -o out take.wav");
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
    ASSERT_EXITS(1, "whosings tunes remove 'No. 4' 'No. 13'");
    ASSERT_RUNS("whosings tunes remove 'NO. 5' >/dev/null; whosings tunes list --json | wc -l");
    ck_assert_str_eq(test_out, "11\n");

    free(write_singing("record.wav", 5, 5).items);
    ASSERT_RUNS(
        "whosings tunes add record.wav >/dev/null\n"
        "printf 'path,song\\nhum.wav,record\\nhum.wav,No. 4' | whosings evaluate hum --json -");
    ck_assert_double_eq(number(nullptr, 0, "tune_count"), 12);
    ck_assert_double_eq(number(nullptr, 0, "top_1"), 0.5);
}

TEST_SUITE(notes_are_found_alone_and_over_a_band,
           the_midi_that_notes_writes_is_a_score_for_the_same_singing,
           intonation_recovers_detunings_and_refuses_the_wrong_score,
           a_whistle_has_notes_and_a_test_tone_or_noise_has_none,
           enrolment_with_a_score_teaches_the_error_model_once, tunes_are_added_found_and_removed)
