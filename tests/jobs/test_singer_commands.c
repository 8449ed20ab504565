#include "support/shell.h"

#include "demo/synthesiser.h"

#include <stdio.h>

/* Bass and Soprano, whose voices are far apart, with two songs each, and a third in new/. */
static void write_singers(void) {
    for (int i = 0; i < 6; i++) {
        const synth_voice *voice = &SYNTH_VOICES[1 + i / 3];
        char path[64];
        (void)snprintf(path, sizeof path, i % 3 ? "singers/%s/%d.wav" : "new/%s.wav", voice->name,
                       i % 3);
        ASSERT_OK(synth_write_song(path, voice, (uint64_t)i + 1, 14, 16000, &test_error));
    }
    ASSERT_RUNS("ff -i new/Bass.wav -i new/Soprano.wav -filter_complex"
                " '[1]atrim=0:10[b];[0][b]concat=v=0:a=1' duet.wav"
                " && ff -f lavfi -i sine=440:d=3 tone.wav");
}

START_TEST(a_stranger_is_unknown_until_enrolled) {
    write_singers();
    ASSERT_RUNS(
        "whosings enroll --singer Bass singers/Bass && whosings identify --json new tone.wav");
    ASSERT_CONTAINS(test_out, "Bass.wav\",\"status\":\"identified\",\"singer\":\"Bass\"");
    ASSERT_CONTAINS(test_out,
                    "Soprano.wav\",\"status\":\"unknown\",\"singer\":null,\"singers\":[]");
    ASSERT_CONTAINS(test_out, "tone.wav\",\"status\":\"no_voice\"");
    ASSERT_RUNS("whosings verify --singer bass --csv new tone.wav");
    ASSERT_CONTAINS(test_out, "Bass.wav,match,Bass,");
    ASSERT_CONTAINS(test_out, "Soprano.wav,no_match,Bass,");
    ASSERT_CONTAINS(test_out, "tone.wav,no_voice,Bass,,,");
    ASSERT_EXITS(1, "whosings verify --singer Soprano new");
    ASSERT_RUNS("whosings timeline duet.wav --csv | cut -d, -f6 | uniq");
    ck_assert_str_eq(test_out, "singer\nBass\n\n");
}
END_TEST

START_TEST(a_duet_has_both_singers_and_their_turns) {
    write_singers();
    ASSERT_RUNS("whosings enroll singers && whosings identify --json duet.wav");
    ASSERT_CONTAINS(test_out, "\"singer\":\"Bass\",\"singers\":[\"Bass\",\"Soprano\"]");
    ASSERT_RUNS("whosings timeline duet.wav --start 1 --csv | grep -m1 Soprano | cut -d, -f3");
    ck_assert_double_eq_tol(strtod(test_out, nullptr), 14.2, 0.8);
    ASSERT_RUNS("cat duet.wav | whosings timeline --live --csv - | cut -d, -f6 | grep . | uniq");
    ck_assert_str_eq(test_out, "singer\nBass\nSoprano\n");
    ASSERT_RUNS("whosings singers show bass --json");
    ASSERT_CONTAINS(test_out, "\"nearest\":{\"singer\":\"Soprano\"");
}
END_TEST

START_TEST(scores_do_not_depend_on_how_the_singers_came) {
    write_singers();
    ASSERT_RUNS("whosings enroll singers --db whole.db"
                " && whosings identify --json new --db whole.db >expected");
    ASSERT_RUNS("whosings enroll --singer Soprano singers/Soprano/2.wav --db shard.db"
                " && whosings enroll --singer Soprano singers/Soprano/1.wav"
                " && whosings enroll --singer Bass singers/Bass/2.wav"
                " && whosings enroll --singer Bass singers/Bass/1.wav"
                " && whosings identify --json new >partial && ! cmp -s partial expected");
    ASSERT_RUNS("whosings merge shard.db && whosings identify --json new | cmp - expected"
                " && whosings identify --json new | cmp - expected");
}
END_TEST

START_TEST(recordings_are_grouped_and_described_with_nobody_enrolled) {
    write_singers();
    ASSERT_RUNS("whosings group --csv new tone.wav singers | cut -d, -f3 | tr '\\n' ' '");
    ck_assert_str_eq(test_out, "group 1 2  1 1 2 2 ");
    ASSERT_RUNS("whosings features new -o f && whosings features new --kind mfcc -o f >/dev/null"
                " && head -c 128 f/Bass.embedding.npy | tail -c 118"
                " && head -c 128 f/Bass.mfcc.npy | tail -c 118 && wc -c <f/Bass.embedding.npy"
                " && test ! -e whosings.db");
    ASSERT_CONTAINS(test_out, "'shape': (1, 512)");
    ASSERT_CONTAINS(test_out, ", 12), }");
    ASSERT_CONTAINS(test_out, "\n2176\n");
}
END_TEST

START_TEST(enrolment_warns_of_what_will_hurt) {
    write_singers();
    ASSERT_RUNS("whosings enroll singers");
    ck_assert_str_eq(test_err, "");
    ASSERT_RUNS("whosings enroll --singer Twin singers/Bass");
    ASSERT_CONTAINS(test_err, "\"Twin\" and \"Bass\" sound like one person");
    ASSERT_RUNS("whosings enroll --singer Brief new/Soprano.wav --end 4");
    ASSERT_CONTAINS(test_err, "\"Brief\" has only");
    ASSERT_RUNS("whosings enroll --singer Soprano new/Bass.wav");
    ASSERT_CONTAINS(test_err,
                    "new/Bass.wav does not sound like the other recordings of \"Soprano\"");
}
END_TEST

START_TEST(a_duets_voices_are_numbered_with_nobody_enrolled) {
    write_singers();
    ASSERT_RUNS("ff -i duet.wav -i singers/Bass/1.wav -filter_complex concat=v=0:a=1 turns.wav;"
                "for live in '' --live; do"
                " whosings timeline $live turns.wav --csv | cut -d, -f6,7 | uniq | xargs; done;"
                "test ! -e whosings.db");
    ck_assert_str_eq(test_out, "singer,voice ,1 ,2 ,1\nsinger,voice ,1 ,2 ,1\n");
    ASSERT_RUNS("whosings enroll --singer S singers/Soprano >/dev/null;"
                "whosings timeline turns.wav --csv | cut -d, -f6,7 | uniq | xargs");
    ck_assert_str_eq(test_out, "singer,voice ,1 S,2 ,1\n");
}
END_TEST

START_TEST(a_likely_singer_under_the_threshold_is_given_as_probably) {
    write_singers();
    ASSERT_RUNS("whosings enroll --singer B singers/Bass >/dev/null;"
                "whosings identify --threshold 1 --json new | grep -o '\"probably[^,]*';"
                "whosings identify --json new/Bass.wav | grep -o '\"probably[^,]*'");
    ck_assert_str_eq(test_out, "\"probably\":\"B\"\n\"probably\":null\n\"probably\":null\n");
}
END_TEST

TEST_SUITE(a_stranger_is_unknown_until_enrolled, scores_do_not_depend_on_how_the_singers_came,
           a_duet_has_both_singers_and_their_turns,
           recordings_are_grouped_and_described_with_nobody_enrolled,
           enrolment_warns_of_what_will_hurt, a_duets_voices_are_numbered_with_nobody_enrolled,
           a_likely_singer_under_the_threshold_is_given_as_probably)
