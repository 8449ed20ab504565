/* Each command runs again and again, with one allocation failing: the library's own (through the
 * linker's --wrap), SQLite's or Jansson's. It must fail, or give its usual results. */
#include "support/commands.h"
#include "support/shell.h"

#include <errno.h>
#include <jansson.h>
#include <sqlite3.h>
#include <stdarg.h>

typedef enum {
    OURS,
    SQLITE,
    SOURCE_COUNT
} source;

/* How many of each succeed before one fails; negative once it has, or if none is to. */
static long countdowns[SOURCE_COUNT] = {-1, -1};

static bool fails(source from) {
    errno = countdowns[from] == 0 ? ENOMEM : errno;
    return countdowns[from]-- == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails(OURS) ? failure : __real_##name arguments;                                    \
    }
WRAP(void *, malloc, (size_t size), (size), nullptr)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), nullptr)
WRAP(void *, realloc, (void *old, size_t size), (old, size), nullptr)
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), nullptr)
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), nullptr)
WRAP(char *, strdup, (const char *text), (text), nullptr)
WRAP(char *, strndup, (const char *text, size_t size), (text, size), nullptr)
WRAP(int, vasprintf, (char **text, const char *format, va_list list), (text, format, list), -1)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static sqlite3_mem_methods sqlite_memory;

static void *sqlite_malloc(int size) {
    return fails(SQLITE) ? nullptr : sqlite_memory.xMalloc(size);
}

static void *sqlite_realloc(void *old, int size) {
    return fails(SQLITE) ? nullptr : sqlite_memory.xRealloc(old, size);
}

static void take_over_allocation(void) {
    json_set_alloc_funcs(__wrap_malloc, free);
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_memory), SQLITE_OK);
    sqlite3_mem_methods faulty = sqlite_memory;
    faulty.xMalloc = sqlite_malloc;
    faulty.xRealloc = sqlite_realloc;
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_MALLOC, &faulty), SQLITE_OK);
}

/* Returns how many allocations the run asked for. */
static long run_failing(const test_command *command, source from, long trial,
                        const test_states *states, const char *usual) {
    test_reset(command);
    countdowns[from] = trial;
    const int status = test_job(command->line);
    const long count = trial - countdowns[from];
    countdowns[from] = -1;
    ck_assert_msg(status || strcmp(test_out, usual) == 0, "%s, trial %ld gave %.300s",
                  command->line, trial, test_out);
    ck_assert_msg(!status || status == WHOSINGS_ERROR_SOME_FILES ||
                      strstr(test_error.message, "memory"),
                  "%s, trial %ld: %s", command->line, trial, test_error.message);
    test_assert_state(states, status, command->line, trial);
    return count;
}

START_TEST(a_failed_allocation_loses_nothing_and_changes_no_answer) {
    take_over_allocation();
    test_prepare_commands();
    for (const test_command *next = TEST_COMMANDS; next < TEST_COMMANDS + TEST_COMMAND_COUNT;
         next++) {
        const test_states states = test_states_of(next);
        static char usual[sizeof test_out];
        memcpy(usual, test_out, sizeof usual);
        for (source from = OURS; from < SOURCE_COUNT; from++) {
            const long count = run_failing(next, from, -1, &states, usual);
            ck_assert(from == SQLITE || count > 0);
            const long stride = 1 + count / test_fault_count();
            for (long trial = stride / 2; trial < count; trial += stride) {
                run_failing(next, from, trial, &states, usual);
            }
        }
    }
}
END_TEST

TEST_SUITE(a_failed_allocation_loses_nothing_and_changes_no_answer)
