#include "support/job.h"

#include "audio/source.h"
#include "store/sql.h"
#include "store/store.h"
#include "support/shell.h"

#include <stdcountof.h>
#include <stdio.h>
#include <whosings/jobs.h>

static int keep_output(void *used, const char *bytes, size_t size) {
    size_t *count = used;
    if (*count + size >= sizeof test_out) {
        return -1;
    }
    memcpy(test_out + *count, bytes, size);
    test_out[ *count += size] = '\0';
    return 0;
}

static int take_word(whosings_job *job, char *word) {
    char *value = strchr(word, '=');
    if (!value) {
        return whosings_job_add_argument(job, word, &test_error);
    }
    *value++ = '\0';
    return whosings_job_set(job, word, *value ? value : nullptr, &test_error);
}

int test_job(const char *line) {
    char words[256];
    snprintf(words, sizeof words, "%s jobs=1", line);
    char *rest;
    char *word = strtok_r(words, " ", &rest);
    char *slash = strchr(word, '/');
    if (slash) {
        *slash = ' ';
    }
    whosings_job *job;
    int status = whosings_job_new(word, &job, &test_error);
    while (!status && (word = strtok_r(nullptr, " ", &rest))) {
        status = take_word(job, word);
    }
    size_t used = 0;
    test_out[0] = '\0';
    const whosings_callbacks callbacks = {&used, .write = keep_output};
    status = status ? status : whosings_job_run(job, &callbacks, &test_error);
    whosings_job_free(job);
    return status;
}

[[nodiscard]] static int hash_row(void *hasher, sqlite3_stmt *row, ws_error *) {
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const void *bytes = sqlite3_column_blob(row, i);
        ws_hasher_add(hasher, bytes, (size_t)sqlite3_column_bytes(row, i));
    }
    return 0;
}

ws_hash test_database_state(void) {
    ws_store *store;
    ws_hasher *hasher;
    int64_t fault_count;
    ASSERT_OK(ws_store_open(nullptr, nullptr, &store, &test_error));
    ASSERT_OK(ws_sql_integer(store,
                             "SELECT (SELECT count(*) FROM pragma_foreign_key_check) + count(*)"
                             " FROM pragma_integrity_check WHERE integrity_check != 'ok'",
                             nullptr, &fault_count, &test_error));
    ck_assert_int_eq(fault_count, 0);
    ASSERT_OK(ws_hasher_new(&hasher, &test_error));
    /* Columns that format 2 added count only where they say something, so an upgrade changes no
     * hash. A track's stamp and inode are a cache too. */
    static const char tracks[] =
        "(SELECT id, path, size, modified_ns, fingerprint, weights_id, artist, title, duration_s,"
        " voice_s, segments, nullif(number, 0), nullif(start_s, 0) FROM tracks ORDER BY id)";
    const char *const tables[] = {"singers", "recordings",   "audio",        "note_errors", "tunes",
                                  tracks,    "track_voices", "former_names", "marks"};
    for (size_t i = 0; i < countof(tables); i++) {
        char sql[256];
        snprintf(sql, sizeof sql, "SELECT * FROM %s", tables[i]);
        ASSERT_OK(ws_sql_each(store, sql, nullptr, hash_row, hasher, &test_error));
    }
    const ws_hash hash = ws_hasher_finish(hasher);
    ws_hasher_free(hasher);
    ws_store_close(store);
    return hash;
}

static int take_integer(void *integer, int count, char **values, char **) {
    *(long long *)integer = count && values[0] ? strtoll(values[0], nullptr, 10) : 0;
    return 0;
}

long long test_sql(const char *sql) {
    sqlite3 *connection;
    long long integer = 0;
    ck_assert_int_eq(sqlite3_open("whosings.db", &connection), SQLITE_OK);
    ck_assert_msg(sqlite3_exec(connection, sql, take_integer, &integer, nullptr) == SQLITE_OK, "%s",
                  sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return integer;
}

void test_copy_file(const char *from, const char *to) {
    ws_bytes bytes = {};
    remove(to);
    if (!ws_input_read_bytes(&(ws_input){.name = from}, 64, &bytes, nullptr)) {
        test_write_file(to, bytes.items, bytes.count);
    }
    ws_array_free(&bytes);
}
