#include "audio/source.h"
#include "demo/synthesiser.h"
#include "store/erasure.h"
#include "store/sql.h"
#include "support/commands.h"
#include "support/shell.h"

#include <linux/capability.h>
#include <stdcountof.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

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

START_TEST(no_command_that_only_reads_creates_it) {
    test_prepare_commands();
    for (size_t i = 0; i < TEST_COMMAND_COUNT; i++) {
        if (!TEST_COMMANDS[i].writes_database) {
            test_job(TEST_COMMANDS[i].line);
            ck_assert_msg(access("whosings.db", F_OK), "%s", TEST_COMMANDS[i].line);
        }
    }
}
END_TEST

/* As another program leaves its database when it is killed: with rows still in its log. */
static void write_foreign_database(const char *path) {
    sqlite3 *connection;
    ck_assert(!sqlite3_open(path, &connection));
    ck_assert(!sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr));
    ck_assert(!sqlite3_exec(connection, "PRAGMA journal_mode = WAL; CREATE TABLE singers (name)",
                            nullptr, nullptr, nullptr));
    sqlite3_close(connection);
}

START_TEST(a_file_that_is_not_usable_is_refused_and_untouched) {
    test_write_singers(1);
    ASSERT_RUNS("whosings enroll" GMM_A "singers; mkdir bad; head -c 20000 whosings.db >bad/cut\n"
                "seq 999 >bad/text; printf x >bad/byte; cp whosings.db bad/holed\n"
                "dd if=/dev/zero of=bad/holed bs=4096 seek=40 count=1 conv=notrunc");
    write_foreign_database("bad/foreign");
    test_sql("PRAGMA user_version = 3");
    ASSERT_RUNS("mv whosings.db bad/newer; cp -r bad before");
    const char *const cases[][2] = {{"newer", "from a newer whosings"},
                                    {"cut", "is damaged"},
                                    {"holed", "is damaged"},
                                    {"foreign", "not a whosings database"},
                                    {"text", "not a whosings database"},
                                    {"byte", "not a whosings database"}};
    for (size_t i = 0; i < countof(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "enroll" JOB_GMM_A "db=bad/%s singer=B new", cases[i][0]);
        ASSERT_FAILS(test_job(line), cases[i][1]);
        snprintf(line, sizeof line, "identify db=bad/%s new", cases[i][0]);
        ASSERT_FAILS(test_job(line), cases[i][1]);
        ASSERT_RUNS("diff -r before bad");
    }
}
END_TEST

START_TEST(a_read_only_database_answers) {
    /* Or root's programs could write to it all the same. */
    ck_assert(geteuid() || !prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE));
    test_write_singers(2);
    /* This leaves the cache empty, for `identify` to want to fill. */
    ASSERT_RUNS("mkdir kept; whosings enroll" GMM_A "--db kept/a.db singers; cp -r kept before");
    const char *const locked[] = {"kept/a.db", "kept"};
    for (size_t i = 0; i < countof(locked); i++) {
        ASSERT_RUNS("chmod a-w %s; whosings identify --db kept/a.db --csv --top 1 new |\n"
                    "  cut -d, -f4 | xargs",
                    locked[i]);
        ck_assert_str_eq(test_out, "singer Alto Bass\n");
        ASSERT_EXITS(1, "whosings singers remove --db kept/a.db Alto");
        ASSERT_CONTAINS(test_err, "read-only");
        ASSERT_RUNS("chmod u+w %s; diff -r before kept", locked[i]);
    }
}
END_TEST

constexpr int TRACE_SIZE = 16;

/* Keeps a few bytes from every 256 of a value. */
[[nodiscard]] static int keep_traces(void *traces, sqlite3_stmt *row, ws_error *error) {
    const char *bytes = sqlite3_column_blob(row, 0);
    const size_t size = (size_t)sqlite3_column_bytes(row, 0);
    for (size_t at = size % 256 / 2; at + TRACE_SIZE <= size; at += 256) {
        WS_TRY(ws_array_append((ws_bytes *)traces, bytes + at, TRACE_SIZE, error));
    }
    return 0;
}

static size_t count_in_file(const ws_bytes *traces, const char *path) {
    ws_bytes file = {};
    ASSERT_OK(ws_input_read_bytes(&(ws_input){.name = path}, 64, &file, &test_error));
    size_t count = 0;
    for (size_t at = 0; at < traces->count; at += TRACE_SIZE) {
        count += memmem(file.items, file.count, traces->items + at, TRACE_SIZE) != nullptr;
    }
    ws_array_free(&file);
    return count;
}

START_TEST(a_removed_singer_leaves_no_bytes) {
    test_write_singers(2);
    /* With no silence, whose bytes would be the other singer's too. */
    ASSERT_RUNS("for song in singers/Bass/*; do ff -i $song -f lavfi -i anoisesrc=d=6:a=0.002 "
                "-filter_complex amix noisy.wav; mv noisy.wav $song; done\n"
                "whosings enroll singers && grep -aiq bass whosings.db");
    ws_store *store;
    ws_bytes traces = {};
    ASSERT_OK(ws_store_open(nullptr, nullptr, &store, &test_error));
    ASSERT_OK(
        ws_sql_each(store,
                    "WITH own AS (SELECT id, content_hash FROM recordings WHERE singer_id = 2)"
                    " SELECT substr(flac, 100) FROM audio JOIN own ON own.id = recording_id"
                    " UNION ALL SELECT embedding FROM embeddings JOIN own ON own.id = recording_id"
                    " UNION ALL SELECT embedding FROM singer_embeddings WHERE singer_id = 2"
                    " UNION ALL SELECT content_hash FROM own",
                    nullptr, keep_traces, &traces, &test_error));
    ck_assert_uint_gt(count_in_file(&traces, "whosings.db"), 500);

    ASSERT_EXITS(1, "whosings singers remove bass nobody");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM singers"), 2);
    /* A second name for the journal shows what its blocks hold once it is removed. */
    ASSERT_RUNS(": >journal; ln journal whosings.db-journal; mkdir tmp; touch -d 2001-01-01 tmp");
    ASSERT_RUNS("SQLITE_TMPDIR=tmp whosings singers remove bass >log && ! grep -aiq bass "
                "whosings.db && ls whosings*");
    ck_assert_str_eq(test_out, "whosings.db\n");
    ck_assert_uint_eq(count_in_file(&traces, "whosings.db"), 0);
    ASSERT_RUNS("test -s journal && test -z \"$(tr -d '\\0' <journal)\"");
    ASSERT_RUNS("test $(date -r tmp +%%Y) = 2001");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM audio"), 4);
    ws_store_close(store);
    ws_array_free(&traces);
}
END_TEST

/* Rows that move between pages leave copies behind, which deleting the row does not reach. */
START_TEST(no_copy_of_a_name_outlives_its_singer) {
    test_write_singers(1);
    ASSERT_RUNS("whosings enroll" GMM_A "singers");
    test_sql("PRAGMA secure_delete = ON;"
             "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3000)"
             " INSERT INTO singers (name, folded_name)"
             " SELECT x, x FROM (SELECT (i * 7919 % 3001) || iif(i % 9, 'stays', 'leaves') AS x"
             " FROM n)");
    ws_store *store;
    ASSERT_OK(ws_store_open(nullptr, nullptr, &store, &test_error));
    ASSERT_OK(ws_store_begin_write(store, &test_error));
    const int status =
        ws_sql_run(store, "DELETE FROM singers WHERE name LIKE '%leaves'", nullptr, &test_error);
    ASSERT_OK(ws_store_end_erasing(store, status, &test_error));
    ck_assert_int_eq(test_sql("DELETE FROM singers WHERE id = 2; SELECT count(*) FROM singers"),
                     2667);
    ck_assert_int_eq(test_sql("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    ws_store_close(store);
    ASSERT_RUNS("! grep -aq leaves whosings.db");
}
END_TEST

START_TEST(five_minutes_are_kept_over_all_recordings) {
    ASSERT_OK(synth_write_song("a.wav", &SYNTH_VOICES[1], 1, 10, 8000, &test_error));
    ASSERT_RUNS("ff -stream_loop 33 -i a.wav long.wav; ff -stream_loop 19 -i a.wav later.wav\n"
                "whosings enroll" GMM_A "--singer A long.wav a.wav a.wav\n"
                "whosings enroll" GMM_A "--singer A later.wav; whosings singers show --csv a");
    ASSERT_CONTAINS(test_out, "unchanged");
    ck_assert_int_eq(test_sql("SELECT sum(sample_count) / 16000 FROM audio"), 300);
    ck_assert_int_eq(
        test_sql("SELECT group_concat(size, '') FROM (SELECT sum(sample_count) / 16000 AS size"
                 " FROM audio GROUP BY recording_id ORDER BY recording_id)"),
        14510145);
}
END_TEST

START_TEST(four_writers_at_once_lose_nothing) {
    test_write_singers(4);
    /* They start with no database, and a rebuild of the file runs among their writes. */
    ASSERT_RUNS("for name in Alto Bass Soprano Tenor; do (\n"
                "  whosings enroll" GMM_A "--singer $name singers/$name\n"
                "  whosings enroll" GMM_A "--force --singer $name-2 new/$name.wav\n"
                "  whosings enroll" GMM_A "--force --singer All new/$name.wav\n"
                "  whosings singers remove $name-2\n"
                "  whosings index new/$name.wav ) & done; wait");
    ck_assert_str_eq(test_err, "");
    test_database_state();
    ck_assert_int_eq(test_sql("SELECT count(*) FROM singers"), 5);
    ck_assert_int_eq(test_sql("SELECT count(DISTINCT recording_id) FROM audio"), 12);
    ck_assert_int_eq(test_sql("SELECT count(*) FROM tracks"), 4);
}
END_TEST

START_TEST(a_write_that_fails_leaves_no_half_singer) {
    test_write_singers(2);
    ASSERT_RUNS("whosings enroll" GMM_A "--singer Alto singers/Alto; cp whosings.db before");
    ASSERT_EXITS(1, "ulimit -f $(($(wc -c <before) * 3 / 2 / 1024))\n"
                    "whosings enroll" GMM_A "--singer Bass singers/Bass");
    ASSERT_CONTAINS(test_err, "the database whosings.db");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM singers"), 1);
    ASSERT_RUNS("cmp before whosings.db");
}
END_TEST

TEST_SUITE(no_copy_of_a_name_outlives_its_singer, only_enrolment_creates_the_file_and_it_is_private,
           no_command_that_only_reads_creates_it,
           a_file_that_is_not_usable_is_refused_and_untouched, a_read_only_database_answers,
           a_removed_singer_leaves_no_bytes, five_minutes_are_kept_over_all_recordings,
           four_writers_at_once_lose_nothing, a_write_that_fails_leaves_no_half_singer)
