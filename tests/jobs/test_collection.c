#include "support/collection.h"

#include "support/job.h"

START_TEST(a_voice_is_found_by_file_and_by_a_name_enrolled_later) {
    test_write_collection();
    ASSERT_EXITS(1, "whosings find --like bass.wav");
    ASSERT_RUNS("test ! -e whosings.db && whosings index m" STATUSES);
    ck_assert_str_eq(test_out, "indexed indexed indexed indexed indexed indexed no_voice ");
    ASSERT_RUNS("whosings find --like bass.wav" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_RUNS("whosings enroll --singer Low bass.wav >/dev/null && whosings find low" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_RUNS("whosings find low --top 4 --json | grep -o '[a-z_]*match' | tr '\\n' ' '");
    ck_assert_str_eq(test_out, "match match match no_match ");
    ASSERT_EXITS(1, "whosings find --like m/tone.wav");
    ASSERT_EXITS(2, "whosings find low --mistagged");
}
END_TEST

START_TEST(a_playlist_has_one_line_for_any_name) {
    test_write_collection();
    ASSERT_RUNS("ff -i m/Bass/B1.wav -metadata title=$'a\\n/etc/x' $'m/new\\nline.flac'"
                " && whosings index m >/dev/null && whosings find --like bass.wav --m3u p.m3u"
                " >/dev/null && grep -c . p.m3u && cat p.m3u");
    ck_assert(strncmp(test_out, "9\n#EXTM3U\n", 10) == 0);
    ASSERT_CONTAINS(test_out, "#EXTINF:12,a\\x0A/etc/x\nfile:///");
    ASSERT_CONTAINS(test_out, "/m/new%0Aline.flac\n");
    ASSERT_EXITS(1, "whosings find --like bass.wav --m3u bass.wav --force");
}
END_TEST

/* t/ has the collection tagged B and S, and wrong.wav, which is by B and is tagged S. */
static void index_tagged(void) {
    test_write_collection();
    ASSERT_RUNS(TAG "for f in m/*/*.wav; do n=${f##*/}; tag $f t/$n ${n::1}; done;"
                    "tag bass.wav t/wrong.wav S; whosings index t");
}

START_TEST(a_wrong_tag_is_found_with_the_likelier_singer) {
    index_tagged();
    ASSERT_RUNS(TAG "tag bass.wav t/only.wav Solo -t 15; whosings index t >/dev/null;"
                    "whosings find --mistagged --json");
    ck_assert_ptr_eq(strchr(test_out, '\n'), strrchr(test_out, '\n'));
    ASSERT_CONTAINS(test_out, "wrong.wav\",\"status\":\"match\"");
    ASSERT_CONTAINS(test_out, "\"id\":7,\"artist\":\"S\",\"title\":null");
    ASSERT_RUNS("whosings tracks mark s yes 7 >/dev/null; whosings tracks mark b no 1 4 >/dev/null;"
                "whosings find --mistagged" FILES);
    ck_assert_str_eq(test_out, "B1.wav ");
}
END_TEST

START_TEST(a_name_is_found_from_tags_with_no_sound_at_hand) {
    index_tagged();
    ASSERT_RUNS("rm -r t; whosings find b" FILES "; whosings find S" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav wrong.wav S1.wav S2.wav S3.wav ");
    ASSERT_RUNS("whosings tracks list" COLUMN(8));
    ck_assert_str_eq(test_out, "B B B S S S B ");
    ASSERT_RUNS("whosings enroll --singer Low bass.wav >/dev/null;"
                "whosings tracks list t/B1.wav t/S1.wav" COLUMN(8));
    ck_assert_str_eq(test_out, "Low S ");
    ASSERT_EXITS(1, "whosings find nobody");
    ASSERT_CONTAINS(test_err, "no singer \"nobody\"");
}
END_TEST

START_TEST(a_track_with_the_name_as_its_tag_needs_less_evidence) {
    index_tagged();
    test_sql("UPDATE tracks SET artist = 'B' WHERE path LIKE '%S1.wav'");
    ASSERT_RUNS("whosings enroll --singer B bass.wav >log; odds() { whosings find B --top 9 --csv |"
                " grep -m1 S1 | cut -d, -f3,4; }; odds; whosings index --force t >log; odds");
    double scores[2];
    double probabilities[2];
    char *next = test_out;
    for (size_t i = 0; i < 2; i++) {
        scores[i] = strtod(next, &next);
        probabilities[i] = strtod(next + 1, &next);
    }
    ck_assert(scores[0] == scores[1] && probabilities[0] > 1.5 * probabilities[1]);
}
END_TEST

START_TEST(a_band_is_found_by_both_its_singers) {
    test_write_collection();
    ASSERT_RUNS(TAG "for f in m/*/?[12].wav; do tag $f t/${f##*/} Band; done;"
                    "whosings index t m/*/?3.wav >/dev/null; whosings find band" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav S1.wav S2.wav S3.wav ");
    ASSERT_RUNS("whosings enroll --singer-tag artist t >log; whosings singers rename Band Al >log;"
                "whosings find --mistagged" FILES);
    ck_assert_str_eq(test_out, "");
}
END_TEST

START_TEST(marks_steer_later_searches_and_follow_the_track) {
    test_write_collection();
    ASSERT_RUNS("whosings index m >/dev/null; whosings tracks mark Al yes 1 --start 3 >/dev/null;"
                "whosings tracks mark al no 2 >/dev/null; whosings find Al" FILES);
    ck_assert_str_eq(test_out, "B1.wav B3.wav ");
    ASSERT_RUNS("mv m n; whosings index n >/dev/null; whosings merge whosings.db --db b.db >log;"
                "whosings enroll --singer Al bass.wav >log; whosings singers rename Al Bo >log;"
                "whosings find Bo" FILES "; whosings find Al --db b.db" FILES);
    ck_assert_str_eq(test_out, "B1.wav B3.wav B1.wav B3.wav ");
    ASSERT_RUNS("whosings tracks mark Bo clear 2 >/dev/null; whosings find Bo" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_EXITS(1, "whosings tracks mark Bo no 2 99");
    ASSERT_EXITS(2, "whosings tracks mark Bo maybe 2");
    ASSERT_EXITS(2, "whosings tracks mark Bo no n/Bass/B1.wav");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM marks"), 1);
    ASSERT_RUNS("whosings singers remove Bo");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM marks"), 0);
}
END_TEST

START_TEST(an_excerpt_is_only_of_an_indexed_track) {
    test_write_collection();
    ASSERT_RUNS("whosings index m >/dev/null; whosings tracks excerpt 1 --start 8 -o - |"
                " ff -i - -ar 1000 -f u8 - | wc -c");
    ck_assert_double_eq_tol(strtod(test_out, nullptr), 4000, 120);
    ASSERT_EXITS(1, "whosings tracks excerpt 99 -o -");
    ASSERT_EXITS(1, "whosings tracks excerpt 1 --start 13 -o -");
    ASSERT_EXITS(1, "whosings tracks excerpt 1 --force -o m/Bass/B2.wav");
    ASSERT_EXITS(1, "ln -sf $PWD/bass.wav m/Bass/B1.wav; whosings tracks excerpt 1 -o -");
    ASSERT_CONTAINS(test_err, "no longer where it was indexed");
}
END_TEST

START_TEST(shards_merge_once_and_stale_tracks_are_renewed) {
    test_write_collection();
    ASSERT_RUNS("whosings index m/Bass --db a.db && whosings index m/Soprano --db b.db"
                " && whosings enroll --singer Low bass.wav --db b.db"
                " && whosings enroll --singer LOW m/Bass/B1.wav --db a.db");
    ASSERT_RUNS("mv b.db whosings.db");
    test_sql("UPDATE tracks SET weights_id = 'old'");
    ASSERT_RUNS("mv whosings.db b.db");
    ASSERT_RUNS("whosings merge a.db b.db --csv");
    ASSERT_CONTAINS(test_out, "a.db,ok,1,1,3,0,\nb.db,ok,0,1,3,0,\n");
    ASSERT_CONTAINS(test_err, "3 of the tracks were indexed with other weights");
    ASSERT_RUNS("cp whosings.db before && whosings merge b.db a.db whosings.db"
                " && cmp before whosings.db");
    ASSERT_RUNS("whosings find low --top 9" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_CONTAINS(test_err, "other weights");
    ASSERT_RUNS("whosings index m/Soprano" STATUSES "&& whosings merge b.db --csv");
    ASSERT_CONTAINS(test_out, "indexed indexed indexed ");
    ASSERT_CONTAINS(test_out, "b.db,ok,0,0,0,0,");
    ASSERT_EXITS(1, "whosings merge gone.db bass.wav");
    ASSERT_CONTAINS(test_err, "bass.wav is not a whosings database");
}
END_TEST

TEST_SUITE(a_track_with_the_name_as_its_tag_needs_less_evidence,
           a_voice_is_found_by_file_and_by_a_name_enrolled_later,
           a_playlist_has_one_line_for_any_name, a_wrong_tag_is_found_with_the_likelier_singer,
           a_name_is_found_from_tags_with_no_sound_at_hand, a_band_is_found_by_both_its_singers,
           marks_steer_later_searches_and_follow_the_track, an_excerpt_is_only_of_an_indexed_track,
           shards_merge_once_and_stale_tracks_are_renewed)
