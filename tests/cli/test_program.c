#include "support/shell.h"

#include <stdcountof.h>

#include <unistd.h>

START_TEST(new_songs_get_their_singers_with_any_number_of_jobs) {
    test_write_singers(4);
    ASSERT_RUNS("whosings enroll" GMM_A "-j 1 singers; whosings enroll" GMM_A
                "-j 3 --db 3.db singers");
    ASSERT_RUNS("whosings identify" GMM_A "--json -j 1 new >one\n"
                "whosings identify" GMM_A
                "--json -j 3 --db 3.db new | cmp - one && cut -d, -f1-3 one");
    ck_assert_str_eq(
        test_out, "{\"file\":\"new/Alto.wav\",\"status\":\"identified\",\"singer\":\"Alto\"\n"
                  "{\"file\":\"new/Bass.wav\",\"status\":\"identified\",\"singer\":\"Bass\"\n"
                  "{\"file\":\"new/Soprano.wav\",\"status\":\"identified\",\"singer\":\"Soprano\"\n"
                  "{\"file\":\"new/Tenor.wav\",\"status\":\"identified\",\"singer\":\"Tenor\"\n");
    ASSERT_RUNS("cat new/Tenor.wav | whosings identify" GMM_A
                "--csv --top 2 --end 4 - | cut -d, -f1-3,8");
    ck_assert_str_eq(test_out, "file,status,rank,duration_s\n-,identified,1,4\n-,identified,2,4\n");
}
END_TEST

START_TEST(a_bad_file_is_named_and_the_others_go_on) {
    test_write_singers(1);
    ASSERT_RUNS("whosings enroll" GMM_A "singers; cp whosings.db before\n"
                "ff -f lavfi -i anullsrc -t 2 silence.wav; : >empty.wav");
    ASSERT_EXITS(1,
                 "whosings enroll" GMM_A "--singer ALTO empty.wav silence.wav singers/Alto/1.wav");
    ASSERT_CONTAINS(test_err, "empty.wav is empty");
    ASSERT_CONTAINS(test_err, "silence.wav has no voice");
    ASSERT_CONTAINS(test_out, "unchanged");
    ASSERT_RUNS("cmp before whosings.db");
    ASSERT_EXITS(1, "whosings identify" GMM_A "--json empty.wav silence.wav new");
    ASSERT_CONTAINS(test_out,
                    "{\"file\":\"empty.wav\",\"status\":\"error\",\"error\":\"empty.wav is "
                    "empty\"}\n{\"file\":\"silence.wav\",\"status\":\"no_voice\"");
    ASSERT_CONTAINS(test_out, "identified");
}
END_TEST

START_TEST(a_folder_gives_its_recordings_and_nothing_else) {
    test_write_singers(1);
    ASSERT_RUNS("cd singers/Alto; mv -- 1.wav $'-50%% \\xff:a.WAV'; mkdir cd; mv 2.wav cd/take\n"
                "echo x >._junk.wav; echo x >notes; ff -f lavfi -i color -frames 1 cover.bmp; ln "
                "-s .. loop");
    ASSERT_RUNS("whosings enroll" GMM_A "--csv singers | cut -d, -f1-3");
    ck_assert_str_eq(test_out, "file,status,singer\nsingers/Alto/-50% \\xFF:a.WAV,enrolled,Alto\n"
                               "singers/Alto/cd/take,enrolled,Alto\n");
    ASSERT_EXITS(1, "whosings enroll new");
    ASSERT_CONTAINS(test_err, "is not in a singer's folder");
}
END_TEST

START_TEST(a_folder_that_cannot_be_read_says_so) {
    test_write_singers(2);
    /* Root reads anything, unless it gives up the right to. */
    const char *user = geteuid() ? "" : "setpriv --bounding-set -dac_override,-dac_read_search";
    const char *const commands[] = {("enroll" GMM_A), "index", "melody"};
    for (size_t i = 0; i < countof(commands); i++) {
        ASSERT_EXITS(1,
                     "chmod 0 singers/Bass; %s " TEST_PROGRAM " %s singers; status=$?\n"
                     "chmod 700 singers/Bass; exit $status",
                     user, commands[i]);
        ASSERT_CONTAINS(test_err, "singers/Bass cannot be");
        ASSERT_CONTAINS(test_err, "Permission denied");
    }
}
END_TEST

static void write_manifest(void) {
    test_write_singers(2);
    test_write_text("singers/list.csv", "path,singer,song,accompaniment\n"
                                        "Alto/1.wav,Alto,1,band.wav\nBass/1.wav,Bass,1,band.wav\n"
                                        "Alto/2.wav,alto,2,band.wav\nBass/2.wav,Bass,2,band.wav\n");
}

START_TEST(singers_are_enrolled_from_a_manifest_and_managed) {
    write_manifest();
    ASSERT_RUNS("whosings enroll" GMM_A "--csv --manifest singers/list.csv | cut -d, -f3 | xargs");
    ck_assert_str_eq(test_out, "singer Alto Bass Alto Bass\n");
    ASSERT_EXITS(1, "whosings singers rename alto BASS");
    ASSERT_RUNS(
        "whosings singers rename alto Zed >log; whosings singers list --csv | cut -d, -f3,4");
    ck_assert_str_eq(test_out, "singer,recording_count\nBass,2\nZed,2\n");
    ASSERT_RUNS("whosings singers show zed");
    ASSERT_CONTAINS(test_out, "singers/Alto/2.wav");
}
END_TEST

START_TEST(evaluation_gives_a_row_for_each_condition) {
    write_manifest();
    ASSERT_RUNS("ff -f lavfi -i anoisesrc=d=6:seed=1 singers/band.wav\n"
                "whosings evaluate singers singers/list.csv" GMM_A
                "--sar solo,-50 --enroll-sar solo -o out --csv | cut -d, -f5,10,11");
    ck_assert_str_eq(test_out, "sar_db,clip_count,clip_accuracy\n,4,1\n-50,4,0.5\n");
    ASSERT_RUNS("cat out/confusion_gmm-a_none_solo.csv; wc -l <out/decisions.csv");
    ck_assert_str_eq(test_out, "singer,Alto,Bass,no_voice\nAlto,2,0,0\nBass,0,2,0\n17\n");
    ASSERT_EXITS(1, "whosings evaluate singers singers/list.csv -o out");
    ASSERT_CONTAINS(test_err, "--force");
}
END_TEST

START_TEST(a_wrong_call_exits_with_2) {
    const char *const cases[][2] = {{"", "Usage"},
                                    {"sing", "no command \"sing\""},
                                    {"singers", "singers rename"},
                                    {"identify", "identify takes AUDIO"},
                                    {"identify a --loud", "no option --loud"},
                                    {"identify a --top", "--top needs a value"},
                                    {"identify a --top 1.5", "whole number"},
                                    {"identify a --method magic", "gmm-a"},
                                    {"identify a --start 5 --end 2", "after the start"},
                                    {"enroll .script", "--singer NAME"},
                                    {"enroll --singer ' ' a", "blank"}};
    for (size_t i = 0; i < countof(cases); i++) {
        ASSERT_EXITS(2, "whosings %s", cases[i][0]);
        ASSERT_CONTAINS(test_err, cases[i][1]);
    }
    ASSERT_RUNS("whosings identify --help");
    ASSERT_CONTAINS(test_out, "For research:\n  --method");
}
END_TEST

START_TEST(a_signal_or_a_closed_pipe_ends_it_quietly) {
    /* Opening the named pipe returns once the program is reading it, with its handlers set. */
    ASSERT_EXITS(128 + 15, "mkfifo sound; whosings enroll --singer A sound & exec 3>sound\n"
                           "kill -TERM $!; wait $!");
    ASSERT_RUNS("test ! -e whosings.db");
    test_write_singers(1);
    ASSERT_RUNS(
        "mkfifo closed; exec 3<>closed 4>closed 3<&-; whosings enroll -q singers >&4; echo $?");
    ck_assert_str_eq(test_out, "141\n");
    ck_assert_str_eq(test_err, "");
    ASSERT_EXITS(1, "whosings singers list >/dev/full");
}
END_TEST

TEST_SUITE(a_folder_that_cannot_be_read_says_so,
           new_songs_get_their_singers_with_any_number_of_jobs,
           a_bad_file_is_named_and_the_others_go_on, a_folder_gives_its_recordings_and_nothing_else,
           singers_are_enrolled_from_a_manifest_and_managed,
           evaluation_gives_a_row_for_each_condition, a_wrong_call_exits_with_2,
           a_signal_or_a_closed_pipe_ends_it_quietly)
