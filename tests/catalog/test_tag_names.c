#include "support/collection.h"

#define BY_ARTIST "whosings enroll --singer-tag artist "

START_TEST(tags_enrol_only_the_tracks_of_one_voice) {
    test_write_collection();
    ASSERT_RUNS(TAG "tag m/Bass/B1.wav t/a.flac Band; tag m/Bass/B2.wav t/b.flac band;"
                    "tag m/Bass/B3.wav t/c.flac Band -metadata 'title=Six Ft. Under';"
                    "tag m/Soprano/S1.wav t/d.flac Band; tag m/Soprano/S2.wav t/e.flac Band;"
                    "tag m/tone.wav t/f.flac Band; tag m/Soprano/S3.wav t/g.flac 'Various Artists';"
                    "tag bass.wav t/h.flac Band -metadata 'title=Song (Feat. X)';" BY_ARTIST
                    "t" COLUMN("2,3"));
    ck_assert_str_eq(test_out, "enrolled,Band enrolled,Band enrolled,Band enrolled,Band (voice 2) "
                               "enrolled,Band (voice 2) no_voice, skipped, skipped, ");
}
END_TEST

/* With the new album, the second singer has the most tracks. */
START_TEST(a_new_album_goes_to_the_voices_that_are_enrolled) {
    test_write_collection();
    ASSERT_RUNS(TAG "for f in m/*/?[12].wav; do tag $f old/${f##*/} Band; done;"
                    "tag m/Soprano/S3.wav new/S3.wav Band;" BY_ARTIST "old >log;" BY_ARTIST
                    "new old" COLUMN("2,3"));
    ck_assert_str_eq(test_out, "enrolled,Band (voice 2) unchanged,Band unchanged,Band "
                               "unchanged,Band (voice 2) unchanged,Band (voice 2) ");
    ASSERT_RUNS(TAG "whosings singers rename Band Al >log; tag bass.wav later/a.wav Band;" BY_ARTIST
                    "later" COLUMN("2,3") "; whosings identify m/Bass/B3.wav --top 1" COLUMN(4));
    ck_assert_str_eq(test_out, "enrolled,Al Al ");
    ASSERT_RUNS("whosings singers remove Al >log;" BY_ARTIST "old" COLUMN(3));
    ck_assert_str_eq(test_out, "Band (voice 3) Band (voice 3) Band (voice 2) Band (voice 2) ");
}
END_TEST

START_TEST(artists_who_are_known_show_a_credit_in_any_language) {
    test_write_collection();
    ASSERT_RUNS(TAG "tag m/Bass/B1.wav own/a.flac Ann; tag m/Soprano/S1.wav t/b.flac Bo;"
                    "tag m/Bass/B2.wav t/c.flac 'Ann con Bo'; tag m/Bass/B3.wav t/d.flac 'Ann、Bo';"
                    "whosings index own >log;" BY_ARTIST "t" STATUSES ";" BY_ARTIST
                    "own --db b.db >log;" BY_ARTIST "t --db b.db" STATUSES);
    ck_assert_str_eq(test_out, "enrolled skipped skipped enrolled skipped skipped ");
}
END_TEST

START_TEST(a_compilation_is_told_by_its_voices_or_its_flag) {
    test_write_collection();
    ASSERT_RUNS(
        TAG
        "tag m/Bass/B1.wav t/a.flac 'Verschiedene Interpreten';"
        "tag m/Soprano/S1.wav t/b.flac 'Verschiedene Interpreten';"
        "tag m/Bass/B2.wav u/a.m4a Ann -metadata album_artist=Hits"
        " -metadata compilation=1;"
        "tag m/Soprano/S2.wav u/b.mp3 Bo -metadata album_artist=Bob;" BY_ARTIST
        "t u" COLUMN("2,3") "; whosings enroll --singer-tag albumartist u --db b.db" COLUMN("2,3"));
    ck_assert_str_eq(test_out, "skipped, skipped, enrolled,Ann enrolled,Bo skipped, enrolled,Bob ");
    ASSERT_CONTAINS(test_err, "no voice in common");
    ASSERT_CONTAINS(test_err, "names a compilation");
}
END_TEST

TEST_SUITE(tags_enrol_only_the_tracks_of_one_voice,
           a_new_album_goes_to_the_voices_that_are_enrolled,
           artists_who_are_known_show_a_credit_in_any_language,
           a_compilation_is_told_by_its_voices_or_its_flag)
