#include "demo/synthesiser.h"
#include "store/sql.h"
#include "support/shell.h"

static int64_t ask(const char *sql) {
    ws_store *store;
    int64_t answer;
    ASSERT_OK(ws_store_open(NULL, NULL, &store, &test_error));
    ASSERT_OK(ws_sql_integer(store, sql, NULL, &answer, &test_error));
    ws_store_close(store);
    return answer;
}

START_TEST(only_enrolment_creates_the_file_and_it_is_private) {
    test_write_singers(1);
    ASSERT_RUNS("whosings singers list");
    ASSERT_EXITS(1, "whosings identify new");
    ASSERT_EXITS(1, "whosings singers remove Alto");
    ASSERT_EXITS(1, "whosings enroll --singer Alto missing.wav");
    ASSERT_RUNS("test ! -e whosings.db");
    ASSERT_RUNS("WHOSINGS_DB= XDG_DATA_HOME=$PWD/data whosings enroll -q" GMM_A "singers >log\n"
                "stat -c %%a data/whosings/whosings.db");
    ck_assert_str_eq(test_out, "600\n");
}
END_TEST

START_TEST(a_file_that_is_not_usable_is_refused_and_untouched) {
    test_write_singers(1);
    ASSERT_RUNS("whosings enroll" GMM_A "singers; head -c 20000 whosings.db >cut.db\n"
                "cp whosings.db foreign.db; printf X | dd of=foreign.db bs=1 seek=68 conv=notrunc\n"
                "seq 999 >text.db; printf x >byte.db");
    ask("PRAGMA user_version = 2");
    const char *const cases[][2] = {{"whosings.db", "newer"},
                                    {"cut.db", "damaged"},
                                    {"foreign.db", "not a whosings database"},
                                    {"text.db", "not a whosings database"},
                                    {"byte.db", "not a whosings database"}};
    for (size_t i = 0; i < WS_COUNT(cases); i++) {
        ASSERT_EXITS(1, "cp %s before; whosings enroll --db %s --singer B new", cases[i][0],
                     cases[i][0]);
        ASSERT_CONTAINS(test_err, cases[i][1]);
        ASSERT_RUNS("cmp before %s", cases[i][0]);
    }
}
END_TEST

START_TEST(a_removed_singer_leaves_no_bytes) {
    test_write_singers(2);
    ASSERT_RUNS("whosings enroll" GMM_A "singers && grep -aiq bass whosings.db");
    ASSERT_EXITS(1, "whosings singers remove bass nobody");
    ck_assert_int_eq(ask("SELECT count(*) FROM singers"), 2);
    ASSERT_RUNS("whosings singers remove bass && ! grep -aiq bass whosings.db");
    ASSERT_RUNS("test $(grep -ao fLaC whosings.db | wc -l) = %d",
                (int)ask("SELECT count(*) FROM audio"));
    ck_assert_int_eq(ask("SELECT count(*) FROM audio"), 4);
}
END_TEST

START_TEST(five_minutes_are_kept_over_all_recordings) {
    ASSERT_OK(synth_write_song("a.wav", &SYNTH_VOICES[1], 1, 10, 8000, &test_error));
    ASSERT_RUNS("ff -stream_loop 33 -i a.wav long.wav; ff -stream_loop 19 -i a.wav later.wav\n"
                "whosings enroll" GMM_A "--singer A long.wav a.wav a.wav\n"
                "whosings enroll" GMM_A "--singer A later.wav; whosings singers show --csv a");
    ASSERT_CONTAINS(test_out, "unchanged");
    ck_assert_int_eq(ask("SELECT sum(sample_count) / 16000 FROM audio"), 300);
    ck_assert_int_eq(
        ask("SELECT group_concat(size, '') FROM (SELECT sum(sample_count) / 16000 AS size"
            " FROM audio GROUP BY recording_id ORDER BY recording_id)"),
        14510145);
}
END_TEST

START_TEST(four_writers_at_once_lose_nothing) {
    test_write_singers(4);
    ASSERT_RUNS("for name in Alto Bass Soprano Tenor; do\n"
                "  whosings enroll" GMM_A "--singer $name singers/$name & done; wait");
    ck_assert_str_eq(test_err, "");
    ck_assert_int_eq(ask("SELECT count(*) FROM recordings"), 8);
}
END_TEST

START_TEST(a_write_that_fails_leaves_no_half_singer) {
    test_write_singers(2);
    ASSERT_RUNS("whosings enroll" GMM_A "--singer Alto singers/Alto; cp whosings.db before");
    ASSERT_EXITS(1, "ulimit -f $(($(wc -c <before) * 3 / 2 / 1024))\n"
                    "whosings enroll" GMM_A "--singer Bass singers/Bass");
    ASSERT_CONTAINS(test_err, "the database whosings.db");
    ck_assert_int_eq(ask("SELECT count(*) FROM singers"), 1);
    ASSERT_RUNS("cmp before whosings.db");
}
END_TEST

TEST_SUITE(only_enrolment_creates_the_file_and_it_is_private,
           a_file_that_is_not_usable_is_refused_and_untouched, a_removed_singer_leaves_no_bytes,
           five_minutes_are_kept_over_all_recordings, four_writers_at_once_lose_nothing,
           a_write_that_fails_leaves_no_half_singer)
