/* A database of any format opens whole, whichever weights made its caches. */
#include "demo/synthesiser.h"
#include "support/collection.h"
#include "support/job.h"

#define FIXTURE TEST_SOURCE_DIR "/tests/fixtures/format-1.db"
#define FIXTURE_2 TEST_SOURCE_DIR "/tests/fixtures/format-2.db"

static void assert_is_whole(void) {
    ASSERT_RUNS(
        "whosings singers list --csv | cut -d, -f3,4; whosings tunes list --csv | grep -c Tune");
    ck_assert_str_eq(test_out, "singer,recording_count\nAltó,2\nBass,1\n1\n");
    ASSERT_RUNS(
        "for method in embedding gmm-a; do\n"
        "  whosings identify --method $method --csv --top 1 new | cut -d, -f4 | xargs; done");
    ck_assert_str_eq(test_out, "singer Altó Bass\nsinger Altó Bass\n");
    ASSERT_RUNS("whosings hum --json new/Alto.wav");
    ASSERT_CONTAINS(test_out, "\"tune\":\"Tune\"");
    /* Renewing the caches has changed no other row. */
    const ws_hash state = test_database_state();
    ck_assert_str_eq(state.text, "8d1c56cf8b7a0b3a49f985163e02d818");
}

START_TEST(the_fixture_opens_whole) {
    test_write_singers(2);
    test_copy_file(FIXTURE, "whosings.db");
    ASSERT_RUNS("whosings singers list && whosings tunes list && cmp whosings.db " FIXTURE);
    assert_is_whole();
    ASSERT_RUNS("whosings tunes remove Tune");
    ck_assert_int_eq(test_sql("PRAGMA user_version"), 2);
    ASSERT_RUNS("cp " FIXTURE " old.db; WHOSINGS_DB=merged.db whosings merge --csv old.db |"
                " cut -d, -f3-6; cmp old.db " FIXTURE);
    ck_assert_str_eq(test_out, "singers,recordings,tracks,tunes\n2,3,1,1\n");
}
END_TEST

START_TEST(what_other_weights_left_is_stale_and_not_damaged) {
    test_write_singers(2);
    test_copy_file(FIXTURE, "whosings.db");
    test_sql("UPDATE embeddings SET weights_id = 'other', embedding = zeroblob(77);"
             "UPDATE singer_embeddings SET weights_id = 'other', embedding = zeroblob(77)");
    assert_is_whole();
    ck_assert_int_eq(test_sql("SELECT count(*) FROM embeddings WHERE weights_id != 'other'"), 3);

    test_sql("UPDATE tracks SET weights_id = 'other';"
             "UPDATE track_voices SET weights_id = 'other', voices = zeroblob(77)");
    ASSERT_RUNS("whosings index new && whosings find --mistagged && whosings find --top 1 Bass");
    ASSERT_CONTAINS(test_err, "1 of the tracks was indexed with other weights");
    ASSERT_CONTAINS(test_out, "new/Bass.wav");
}
END_TEST

/* The resampler's plain code gives other samples, as another machine would. */
START_TEST(a_recording_of_format_1_is_known_again) {
    WS_FREED ws_floats song = {}; /* as demo/songs.c makes it */
    ASSERT_OK(synth_sing(&SYNTH_VOICES[1], 100, 15, 22050, &song, &test_error));
    ASSERT_OK(synth_add_band(100, 10, 22050, &song, &test_error));
    ASSERT_OK(synth_write_wav("singers/Bass/song-1.wav", &song, 22050, &test_error));
    test_copy_file(FIXTURE, "whosings.db");
    ASSERT_RUNS("whosings singers rename bass B >log; export SOXR_USE_SIMD=0;"
                "whosings enroll --end 4 --singer B singers/Bass/song-1.wav" STATUSES ";"
                "whosings enroll --end 4 --singer C singers/Bass/song-1.wav" STATUSES);
    ck_assert_str_eq(test_out, "unchanged enrolled ");
    ASSERT_CONTAINS(test_err, "\"B\" has it too");
    test_copy_file(FIXTURE, "whosings.db");
    test_sql("UPDATE singers SET name = 'B', folded_name = 'b' WHERE name = 'Bass'");
    ASSERT_RUNS("whosings enroll --end 4 singers" COLUMN("2-3"));
    ck_assert_str_eq(test_out, "unchanged,B ");
}
END_TEST

START_TEST(the_fixture_of_format_2_opens_whole) {
    test_copy_file(FIXTURE_2, "whosings.db");
    ASSERT_RUNS("whosings tracks list" COLUMN("4-7") "; whosings singers list" COLUMN("3-4"));
    ck_assert_str_eq(test_out, "1,0,Low,One 2,5,Low,Two ,,, Altó,2 Low,1 ");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM marks, former_names"), 1);
}
END_TEST

#define COLUMNS_OF(database)                                                                       \
    "SELECT item.name, field.name AS part, field.type FROM " database ".sqlite_schema item"        \
    " LEFT JOIN pragma_table_info(item.name, '" database "') field"

static void assert_has_fixtures_tables(void) {
    test_copy_file(FIXTURE_2, "old.db");
    ck_assert_int_eq(test_sql("PRAGMA user_version"), 2);
    ck_assert_int_eq(test_sql("ATTACH 'old.db' AS old;"
                              "SELECT count(*) FROM (" COLUMNS_OF("main") " UNION ALL " COLUMNS_OF(
                                  "old") ") GROUP BY name, part, type ORDER BY 1 DESC"),
                     2);
}

/* Every table, column, index and trigger stands in the fixture, a new database and an old one. */
START_TEST(the_tables_change_only_with_the_format) {
    test_write_singers(1);
    ASSERT_OK(test_job("enroll" JOB_GMM_A "singers"));
    assert_has_fixtures_tables();
    test_copy_file(FIXTURE, "whosings.db");
    ASSERT_OK(test_job("tunes/remove Tune"));
    assert_has_fixtures_tables();
}
END_TEST

TEST_SUITE(a_recording_of_format_1_is_known_again, the_fixture_of_format_2_opens_whole,
           the_fixture_opens_whole, what_other_weights_left_is_stale_and_not_damaged,
           the_tables_change_only_with_the_format)
