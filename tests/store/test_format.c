/* A database of format 1 opens whole, whichever weights made its caches. */
#include "support/job.h"
#include "support/shell.h"

#define FIXTURE TEST_SOURCE_DIR "/tests/fixtures/format-1.db"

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
    assert_is_whole();
    ASSERT_RUNS("WHOSINGS_DB=merged.db whosings merge --csv " FIXTURE " | cut -d, -f3-6");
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

#define COLUMNS_OF(database)                                                                       \
    "SELECT item.name, field.name AS part, field.type FROM " database ".sqlite_schema item"        \
    " LEFT JOIN pragma_table_info(item.name, '" database "') field"

/* Every table, column, index and trigger stands in both. */
START_TEST(the_tables_change_only_with_the_format) {
    test_write_singers(1);
    ASSERT_OK(test_job("enroll" JOB_GMM_A "singers"));
    test_copy_file(FIXTURE, "old.db");
    ck_assert_int_eq(test_sql("PRAGMA user_version"), 1);
    ck_assert_int_eq(test_sql("ATTACH 'old.db' AS old;"
                              "SELECT count(*) FROM (" COLUMNS_OF("main") " UNION ALL " COLUMNS_OF(
                                  "old") ") GROUP BY name, part, type ORDER BY 1 DESC"),
                     2);
}
END_TEST

TEST_SUITE(the_fixture_opens_whole, what_other_weights_left_is_stale_and_not_damaged,
           the_tables_change_only_with_the_format)
