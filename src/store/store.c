/* The rollback journal is used with secure_delete, so that a removed voice leaves no bytes behind.
 * A write-ahead log keeps deleted rows while another connection is open, and does not work in a
 * read-only folder. Statements keep their own journals in memory, and not in a temporary folder. */
#include "store/store.h"

#include "base/folders.h"
#include "base/text.h"
#include "store/embedded.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1464356686 /* "WHSN" */
#define FORMAT_VERSION 2
#define STAMP(id, version) STAMP_TEXT(id, version)
#define STAMP_TEXT(id, version) "PRAGMA application_id = " #id "; PRAGMA user_version = " #version

static const char DROP_VIEWS[] = "DROP VIEW temp.recordings; DROP VIEW temp.tracks;"
                                 "DROP VIEW temp.former_names; DROP VIEW temp.marks";

constexpr int LOCK_WAIT_S = 120;
constexpr int LOCK_POLL_MS = 10;
constexpr int HEADER_SIZE = 100;
constexpr int VERSION_AT = 60;
constexpr int APPLICATION_ID_AT = 68;

int ws_store_choose_path(const char *given, char **path, ws_error *error) {
    const char *named = getenv("WHOSINGS_DB");
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (given || (named && *named)) {
        *path = strdup(given ? given : named);
    } else if (data && *data == '/') {
        *path = ws_text_format("%s/whosings/whosings.db", data);
    } else if (home && *home) {
        *path = ws_text_format("%s/.local/share/whosings/whosings.db", home);
    } else {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "HOME is not set, so name the database with --db or WHOSINGS_DB");
    }
    return *path ? 0 : ws_fail_memory(error);
}

static int wait_for_lock(void *context, int attempt) {
    const ws_store *store = context;
    sqlite3_sleep(LOCK_POLL_MS);
    return attempt < LOCK_WAIT_S * 1000 / LOCK_POLL_MS && !ws_check_cancel(store->cancel, nullptr);
}

static void fold_name(sqlite3_context *call, int, sqlite3_value **arguments) {
    const unsigned char *name = sqlite3_value_text(arguments[0]);
    char *folded = ws_text_fold(name ? (const char *)name : "");
    if (folded) {
        sqlite3_result_text(call, folded, -1, free);
    } else {
        sqlite3_result_error_nomem(call);
    }
}

[[nodiscard]] static int execute(ws_store *store, const char *sql, ws_error *error) {
    const int result = sqlite3_exec(store->connection, sql, nullptr, nullptr, nullptr);
    if (result == SQLITE_BUSY) {
        WS_TRY(ws_check_cancel(store->cancel, error));
    }
    return ws_sql_check(store, result, error);
}

[[nodiscard]] static int fail_system(const ws_store *store, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_DATABASE, "the database %s cannot be opened: %s",
                   store->path, strerror(errno));
}

/* With `path` null, opens an empty database in memory. Gives a result of SQLite's. */
static int open_connection(const char *path, int flags, sqlite3 **connection) {
    /* "./" keeps SQLite from reading a name as ":memory:" or as a URI. */
    char *name = path ? ws_text_format("%s%s", *path == '/' ? "" : "./", path) : strdup(":memory:");
    *connection = nullptr;
    const int result = name ? sqlite3_open_v2(name, connection, flags, nullptr) : SQLITE_NOMEM;
    free(name);
    return result;
}

/* Reads through SQLite, because closing a descriptor of our own would drop this process's locks. */
static int read_header(sqlite3 *connection, unsigned char header[static HEADER_SIZE]) {
    sqlite3_file *file;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    const int result = file->pMethods->xRead(file, header, HEADER_SIZE, 0);
    return result == SQLITE_OK && AV_RB32(header + APPLICATION_ID_AT) != APPLICATION_ID
               ? SQLITE_NOTADB
               : result;
}

int ws_store_recognise(const char *path, bool *is_database, ws_error *error) {
    sqlite3 *connection;
    unsigned char header[HEADER_SIZE];
    const int result = open_connection(path, SQLITE_OPEN_READONLY, &connection);
    *is_database = result == SQLITE_OK && read_header(connection, header) == SQLITE_OK;
    sqlite3_close(connection);
    return result == SQLITE_NOMEM ? ws_fail_memory(error) : 0;
}

/* Comes before any SQL, with which SQLite would play a foreign file's journal or log into it. */
[[nodiscard]] static int check_header(ws_store *store, ws_error *error) {
    struct stat info;
    if (stat(store->path, &info)) {
        return fail_system(store, error);
    }
    if (info.st_size < HEADER_SIZE) {
        return info.st_size ? ws_sql_check(store, SQLITE_NOTADB, error) : 0;
    }
    unsigned char header[HEADER_SIZE];
    WS_TRY(ws_sql_check(store, read_header(store->connection, header), error));
    if (AV_RB32(header + VERSION_AT) > FORMAT_VERSION) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "the database %s has format %u, from a newer whosings; this one reads %d",
                       store->path, AV_RB32(header + VERSION_AT), FORMAT_VERSION);
    }
    return 0;
}

[[nodiscard]] static int connect_to(ws_store *store, bool is_file, ws_error *error) {
    sqlite3_close(store->connection);
    store->exists = store->is_old = false;
    const int result =
        open_connection(is_file ? store->path : nullptr, SQLITE_OPEN_READWRITE, &store->connection);
    WS_TRY(ws_sql_check(store, result, error));
    WS_TRY(is_file ? check_header(store, error) : 0);
    sqlite3_busy_handler(store->connection, wait_for_lock, store);
    WS_TRY(ws_sql_check(store,
                        sqlite3_create_function(store->connection, "fold", 1,
                                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                                fold_name, nullptr, nullptr),
                        error));
    return execute(
        store,
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON",
        error);
}

/* A killed first write leaves a file with no tables, which is no error. */
[[nodiscard]] static int count_tables(ws_store *store, int64_t *count, ws_error *error) {
    return ws_sql_integer(store, "SELECT count(*) FROM sqlite_schema", nullptr, count, error);
}

[[nodiscard]] static int read_format(ws_store *store, int64_t *format, ws_error *error) {
    return ws_sql_integer(store, "PRAGMA main.user_version", nullptr, format, error);
}

[[nodiscard]] static int take_steps(ws_store *store, int64_t format, ws_error *error) {
    for (; format < FORMAT_VERSION; format++) {
        WS_TRY(execute(store, ws_format_steps[format], error));
    }
    return execute(store, STAMP(APPLICATION_ID, FORMAT_VERSION), error);
}

/* Reading leaves the format as it is, so a read-only database answers, and so does one that is
 * merged into another. */
[[nodiscard]] static int follow_format(ws_store *store, ws_error *error) {
    int64_t format = 0;
    WS_TRY(read_format(store, &format, error));
    if (format < 1 || format > FORMAT_VERSION) {
        return ws_store_fail_damaged(store, error, "its format is not known");
    }
    const bool is_old = format < FORMAT_VERSION;
    if (is_old != store->is_old) {
        WS_TRY(execute(store, is_old ? ws_reading_1_sql : DROP_VIEWS, error));
        store->is_old = is_old;
    }
    return 0;
}

[[nodiscard]] static int attach(ws_store *store, ws_error *error) {
    struct stat info;
    if (stat(store->path, &info) == 0) {
        if (!S_ISREG(info.st_mode)) {
            return ws_sql_check(store, SQLITE_NOTADB, error);
        }
        int64_t table_count;
        WS_TRY(connect_to(store, true, error));
        WS_TRY(count_tables(store, &table_count, error));
        store->exists = table_count > 0;
    } else if (errno != ENOENT) {
        return fail_system(store, error);
    }
    if (store->exists) {
        return follow_format(store, error);
    }
    WS_TRY(connect_to(store, false, error));
    return take_steps(store, 0, error);
}

int ws_store_open(const char *path, const ws_cancel *cancel, ws_store **result, ws_error *error) {
    *result = nullptr;
    WS_OWNED(ws_store) *store = calloc(1, sizeof *store);
    if (!store) {
        return ws_fail_memory(error);
    }
    store->cancel = cancel;
    WS_TRY(ws_store_choose_path(path, &store->path, error));
    WS_TRY(attach(store, error));
    *result = WS_TAKE(store);
    return 0;
}

void ws_store_close(ws_store *store) {
    if (store) {
        sqlite3_close(store->connection);
        free(store->path);
        free(store);
    }
}

bool ws_store_exists(const ws_store *store) {
    return store->exists;
}

bool ws_store_is_writable(const ws_store *store) {
    return !store->exists || sqlite3_db_readonly(store->connection, "main") == 0;
}

/* Another process may be doing the same, so the tables are counted again under the lock. */
[[nodiscard]] static int create_file(ws_store *store, ws_error *error) {
    if (ws_make_folders_for(store->path, 0700)) {
        return fail_system(store, error);
    }
    /* Exclusive, because closing a descriptor of a database in use would drop this process's locks
     * on it. */
    const int file = open(store->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 ? errno != EEXIST : close(file) != 0) {
        return fail_system(store, error);
    }
    WS_TRY(connect_to(store, true, error));
    WS_TRY(execute(store, "BEGIN IMMEDIATE", error));
    int64_t table_count;
    int status = count_tables(store, &table_count, error);
    if (!status && !table_count) {
        /* An empty file may have been made by something else, and be open to all. */
        (void)chmod(store->path, 0600);
        status = take_steps(store, 0, error);
    }
    WS_TRY(ws_store_end(store, status, error));
    store->exists = true;
    return follow_format(store, error);
}

[[nodiscard]] static int take_finding(void *store, sqlite3_stmt *row, ws_error *error) {
    /* The check takes a page that there was no memory for as damaged. */
    const int cause = errno == ENOMEM ? SQLITE_NOMEM : SQLITE_CORRUPT;
    return strcmp(ws_sql_text(row, 0), "ok") == 0 ? 0 : ws_sql_check(store, cause, error);
}

/* Reading finds the damage in what it reads, but a write could make other damage worse. */
[[nodiscard]] static int check_for_damage(ws_store *store, ws_error *error) {
    errno = 0;
    WS_TRY(ws_sql_each(store, "PRAGMA quick_check(1)", nullptr, take_finding, store, error));
    store->is_checked = true;
    return 0;
}

/* Under the lock, since another process may have done it. */
[[nodiscard]] static int upgrade(ws_store *store, ws_error *error) {
    int64_t format = 0;
    WS_TRY(read_format(store, &format, error));
    WS_TRY(execute(store, DROP_VIEWS, error));
    return format < FORMAT_VERSION ? take_steps(store, format, error) : 0;
}

int ws_store_begin_write(ws_store *store, ws_error *error) {
    WS_TRY(store->exists ? 0 : create_file(store, error));
    WS_TRY(store->is_checked ? 0 : check_for_damage(store, error));
    if (store->is_old) {
        WS_TRY(execute(store, "BEGIN IMMEDIATE", error));
        WS_TRY(ws_store_end(store, upgrade(store, error), error));
        store->is_old = false;
    }
    return execute(store, "BEGIN IMMEDIATE", error);
}

int ws_store_begin_read(ws_store *store, ws_error *error) {
    if (!store->exists && access(store->path, F_OK) == 0) {
        WS_TRY(attach(store, error));
    }
    WS_TRY(store->is_old ? follow_format(store, error) : 0);
    return execute(store, "BEGIN", error);
}

int ws_store_end(ws_store *store, int status, ws_error *error) {
    status = status ? status : execute(store, "COMMIT", error);
    if (status) {
        sqlite3_exec(store->connection, "ROLLBACK", nullptr, nullptr, nullptr);
    }
    return status;
}
