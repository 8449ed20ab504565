/* No ordinary step spoils the enrolled singers, and a mistake can be mended. */
#include "demo/synthesiser.h"
#include "support/collection.h"
#include "support/job.h"

#include <stdio.h>

#define SINGERS "whosings singers list" COLUMN("3-4")

START_TEST(a_renamed_singer_is_followed_by_their_recordings_only) {
    test_write_collection();
    ASSERT_RUNS("rm m/tone.wav; whosings enroll m >log; whosings singers rename Bass Al >log;"
                "whosings singers rename Al 'Al Lee' >log; cp whosings.db before;"
                "whosings enroll m" STATUSES "; cmp before whosings.db");
    ck_assert_str_eq(test_out, "unchanged unchanged unchanged unchanged unchanged unchanged ");
    ASSERT_CONTAINS(test_err, "\"Bass\" is now called \"Al Lee\"");
    ASSERT_RUNS("whosings singers rename Soprano Bass >log; cp bass.wav m/Bass;"
                "whosings enroll m >log; whosings merge before >log;" SINGERS);
    ck_assert_str_eq(test_out, "Al Lee,4 Bass,3 ");
    ASSERT_RUNS("whosings enroll --singer Al --end 9 bass.wav >log;" SINGERS);
    ck_assert_str_eq(test_out, "Al,1 Al Lee,4 Bass,3 ");
}
END_TEST

START_TEST(another_singers_recording_is_named_with_a_command_that_mends_it) {
    test_write_collection();
    ASSERT_RUNS("rm m/tone.wav; mv m/Soprano \"m/-A'n \\$(x)\"; mv m/Bass/B[12].wav m/-A*;"
                "whosings enroll -q m >log; mv m/-A*/B* m/Bass; whosings enroll m" STATUSES);
    ck_assert_str_eq(test_out, "unchanged unchanged unchanged skipped skipped unchanged ");
    ASSERT_CONTAINS(test_err, "B1.wav was not enrolled: \"-A'n $(x)\" already has it");
    ASSERT_RUNS("whosings enroll m 2>&1 | grep -o '`.*`' | tr -d '`' | bash >log;" SINGERS ";"
                "whosings verify --singer=\"-A'n \\$(x)\" bass.wav" STATUSES);
    ck_assert_str_eq(test_out, "'-A'n $(x),3 Bass,3 no_match ");
    ASSERT_RUNS("mkdir -p d/Duet; cp m/Bass/B1.wav d/Duet; whosings enroll d >log;"
                "whosings enroll --db b.db d >log; whosings merge b.db >log;" SINGERS ";"
                "whosings enroll --force d" STATUSES);
    ck_assert_str_eq(test_out, "'-A'n $(x),3 Bass,3 enrolled ");
    ASSERT_CONTAINS(test_err, "1 of the recordings in b.db was left out");
    ASSERT_RUNS("whosings enroll --singer Duet m/Bass/B2.wav 2>&1 | grep '\"Bass\" has it too' |"
                " grep -o '`.*`' | tr -d '`' | bash >log;" SINGERS);
    ck_assert_str_eq(test_out, "'-A'n $(x),3 Bass,2 Duet,2 ");
}
END_TEST

START_TEST(single_recordings_are_removed_by_file_or_id) {
    test_write_collection();
    ASSERT_RUNS("whosings enroll --singer B m/Bass bass.wav m/Soprano/S1.wav >log;"
                "whosings enroll --singer B bass.wav --db alone.db >log; cp whosings.db before");
    ASSERT_EXITS(1, "whosings singers remove B --recording bass.wav --recording m/Soprano/S2.wav");
    ASSERT_CONTAINS(test_err, "S2.wav is not a recording of \"B\"");
    ASSERT_EXITS(1, "whosings singers remove B --recording 00000000");
    ASSERT_EXITS(2, "whosings singers remove B C --recording bass.wav");
    ASSERT_RUNS("cmp before whosings.db; ff -i m/Bass/B1.wav copy.flac; rm m/Bass/B2.wav;"
                "id() { whosings singers show B --csv | grep $1 | cut -d, -f9; };"
                "whosings singers remove b --recording copy.flac --recording ./m/Bass/B2.wav"
                " --recording $(id B3) --recording $(id S1)" STATUSES
                "; ! grep -aq S1.wav whosings.db");
    ck_assert_str_eq(test_out, "removed removed removed removed ");
    ASSERT_RUNS(
        "whosings identify --json m >a; whosings identify --json m --db alone.db | cmp - a");
    ASSERT_RUNS("whosings singers remove B --recording bass.wav");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM singers"), 0);
}
END_TEST

START_TEST(two_singers_are_joined_for_good) {
    test_write_collection();
    ASSERT_RUNS("mkdir -p s/A s/B; cp m/Bass/B[12].wav s/A; cp m/Bass/B3.wav s/B;"
                "whosings enroll s >log; whosings singers move A a >log;"
                "whosings singers move B A >log; whosings enroll s" STATUSES ";" SINGERS);
    ck_assert_str_eq(test_out, "unchanged unchanged unchanged A,3 ");
}
END_TEST

START_TEST(a_recording_is_known_with_other_samples_and_another_take_is_not) {
    ws_floats samples = {};
    for (uint64_t take = 0; take < 2; take++) {
        ASSERT_OK(synth_sing(&SYNTH_VOICES[1], take, 12, 44100, &samples, &test_error));
        ASSERT_OK(synth_add_band(1, -6, 44100, &samples, &test_error));
        ASSERT_OK(synth_write_wav(take ? "b.wav" : "a.wav", &samples, 44100, &test_error));
        ws_array_free(&samples);
    }
    ASSERT_RUNS("ff -i a.wav -af adelay=1105S late.wav; whosings enroll --singer A a.wav >log;"
                "SOXR_USE_SIMD=0 whosings enroll --singer A a.wav late.wav b.wav" STATUSES);
    ck_assert_str_eq(test_out, "unchanged unchanged enrolled ");
}
END_TEST

START_TEST(past_five_minutes_the_most_sung_are_kept_and_the_rest_are_named) {
    ASSERT_OK(synth_write_song("a.wav", &SYNTH_VOICES[1], 1, 320, 8000, &test_error));
    /* The first four are half silent. */
    ASSERT_RUNS("mkdir c; ff -i a.wav -af \"volume=0:enable='lt(t,20)*lt(mod(t,5),2.5)',"
                "asetnsamples=4000\" -f segment -segment_time 5 c/%%02d.wav;"
                "whosings enroll" GMM_A "--singer A c");
    ck_assert_str_eq(test_out, "64 recordings, 1 singer:\n"
                               "  4 enrolled: none of it is kept, since five minutes are full\n"
                               "  60 enrolled\n--csv or --json gives every row.\n");
    ASSERT_CONTAINS(test_err, "nothing is kept of the 4 new recordings of \"A\"");
    ASSERT_RUNS("whosings singers show A --csv | awk -F, '$8 == 0 {print $4}' | xargs");
    ck_assert_str_eq(test_out, "c/00.wav c/01.wav c/02.wav c/03.wav\n");
    ASSERT_RUNS("whosings singers remove A --recording c/09.wav >log;"
                "SOXR_USE_SIMD=0 whosings enroll" GMM_A "--singer A c/00.wav" COLUMN("2,7"));
    ck_assert_str_eq(test_out, "unchanged,5 ");
}
END_TEST

TEST_SUITE(a_renamed_singer_is_followed_by_their_recordings_only,
           another_singers_recording_is_named_with_a_command_that_mends_it,
           single_recordings_are_removed_by_file_or_id, two_singers_are_joined_for_good,
           a_recording_is_known_with_other_samples_and_another_take_is_not,
           past_five_minutes_the_most_sung_are_kept_and_the_rest_are_named)
