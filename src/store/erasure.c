/* secure_delete zeroes a deleted row where it stands. Two copies can outlast it: the page's old
 * content in the journal, and what rebalancing once left in the unused middle of another page.
 * Both are overwritten in place. VACUUM would drop the second, but by writing every other voice to
 * a temporary file and to a journal, and leaving those in freed blocks. */
#include "store/erasure.h"

#include "base/array.h"
#include "store/sql.h"

#include <libavutil/intreadwrite.h>

/* From "Database File Format", section 1.6. */
constexpr int FILE_HEADER_SIZE = 100;
constexpr int MAX_PAGE_SIZE = 65536;
constexpr int LEAF_HEADER_SIZE = 8;
constexpr int INTERIOR_HEADER_SIZE = 12;
constexpr int IS_LEAF = 8;
constexpr int CELL_COUNT_AT = 3;
constexpr int CONTENT_START_AT = 5;

static const unsigned char ZEROS[MAX_PAGE_SIZE];

static sqlite3_file *file_of(ws_store *store, int which) {
    sqlite3_file *file = nullptr;
    sqlite3_file_control(store->connection, "main", which, (void *)&file);
    return file;
}

/* Only bytes that SQLite does not use are written, so a kill here harms nothing. */
[[nodiscard]] static int clear_page(void *store, sqlite3_stmt *row, ws_error *error) {
    sqlite3_file *file = file_of(store, SQLITE_FCNTL_FILE_POINTER);
    const int64_t page_start = sqlite3_column_int64(row, 0);
    const int page_size = sqlite3_column_int(row, 1);
    const int header_start = page_start ? 0 : FILE_HEADER_SIZE;
    unsigned char page[MAX_PAGE_SIZE];
    WS_TRY(ws_sql_check(store, file->pMethods->xRead(file, page, page_size, page_start), error));
    const unsigned char *header = page + header_start;
    int first = header_start + (*header & IS_LEAF ? LEAF_HEADER_SIZE : INTERIOR_HEADER_SIZE) +
                2 * AV_RB16(header + CELL_COUNT_AT);
    const int stated_end = AV_RB16(header + CONTENT_START_AT);
    const int end = WS_MIN(stated_end ? stated_end : MAX_PAGE_SIZE, page_size);
    while (first < end && !page[first]) {
        first++;
    }
    return first < end
               ? ws_sql_check(store,
                              file->pMethods->xWrite(file, ZEROS, end - first, page_start + first),
                              error)
               : 0;
}

/* Gives a result of SQLite's. */
static int clear_journal(sqlite3_file *journal) {
    if (!journal->pMethods) {
        return SQLITE_OK;
    }
    sqlite3_int64 size;
    int result = journal->pMethods->xFileSize(journal, &size);
    for (int64_t at = 0; result == SQLITE_OK && at < size; at += MAX_PAGE_SIZE) {
        result =
            journal->pMethods->xWrite(journal, ZEROS, (int)WS_MIN(size - at, MAX_PAGE_SIZE), at);
    }
    return result == SQLITE_OK ? journal->pMethods->xSync(journal, SQLITE_SYNC_NORMAL) : result;
}

[[nodiscard]] static int clear_traces(ws_store *store, ws_error *error) {
    WS_TRY(ws_sql_check(store, clear_journal(file_of(store, SQLITE_FCNTL_JOURNAL_POINTER)), error));
    WS_TRY(ws_sql_each(store,
                       "SELECT pgoffset, pgsize FROM dbstat WHERE pagetype IN ('leaf', 'internal')",
                       nullptr, clear_page, store, error));
    /* The cached pages still have what was cleared, and could write it back. */
    sqlite3_db_release_memory(store->connection);
    sqlite3_file *file = file_of(store, SQLITE_FCNTL_FILE_POINTER);
    return ws_sql_check(store, file->pMethods->xSync(file, SQLITE_SYNC_NORMAL), error);
}

int ws_store_end_erasing(ws_store *store, int status, ws_error *error) {
    sqlite3 *connection = store->connection;
    /* In this mode a commit keeps the lock, and voids the journal without removing it. */
    if (!status) {
        status = ws_sql_run(store, "PRAGMA main.locking_mode = EXCLUSIVE", nullptr, error);
    }
    status = ws_store_end(store, status, error);
    ws_error cause;
    const int clearing = status ? 0 : clear_traces(store, &cause);
    /* The next transaction to end removes the journal and gives up the lock. */
    sqlite3_exec(connection, "PRAGMA main.locking_mode = NORMAL; BEGIN IMMEDIATE; COMMIT", nullptr,
                 nullptr, nullptr);
    return clearing ? ws_fail(error, clearing,
                              "the removal is done, but traces of the voice may remain: %s",
                              cause.message)
                    : status;
}
