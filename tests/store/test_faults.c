/* Every command that changes the database is stopped at one of SQLite's writes after another. */
#include "support/commands.h"
#include "support/test.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum {
    KILL,
    FULL_DISK
} fault_kind;

static fault_kind fault;
static long steps_left;

/* A kill tears its write in half. A disk stays full, also for the rollback. */
static ssize_t faulty_write(int file, const void *bytes, size_t size, off_t offset) {
    if (--steps_left >= 0) {
        return pwrite(file, bytes, size, offset);
    }
    if (fault == KILL && pwrite(file, bytes, size / 2, offset) >= 0) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}

/* Removing the journal is the moment of a commit. */
static int faulty_unlink(const char *path) {
    if (fault == KILL && --steps_left < 0) {
        raise(SIGKILL);
    }
    return unlink(path);
}

static int run_faulty(const char *line, long step) {
    sqlite3_vfs *system = sqlite3_vfs_find(nullptr);
    system->xSetSystemCall(system, "pwrite", (sqlite3_syscall_ptr)faulty_write);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)faulty_write);
    system->xSetSystemCall(system, "unlink", (sqlite3_syscall_ptr)faulty_unlink);
    steps_left = step;
    const int status = test_job(line);
    system->xSetSystemCall(system, nullptr, nullptr);
    return status;
}

static int kill_at(const char *line, long step) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(run_faulty(line, step));
    }
    int ending;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    ck_assert_msg(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL, "%s, step %ld", line, step);
    return WHOSINGS_ERROR_CANCELLED;
}

/* A cache that cannot be written is no failure, and `merge` reports its own by file. */
static int fill_disk_at(const char *line, long step) {
    const int status = run_faulty(line, step);
    if (status && status != WHOSINGS_ERROR_SOME_FILES) {
        ASSERT_CONTAINS(test_error.message, "the disk is full");
    }
    return status;
}

static void stop_at_writes(const test_command *command) {
    const test_states states = test_states_of(command);
    test_reset(command);
    ASSERT_OK(run_faulty(command->line, LONG_MAX));
    const long count = LONG_MAX - steps_left;
    ck_assert_int_gt(count, 5);
    /* From the end, which is never left out. */
    for (long step = count - 1; step >= 0; step -= 1 + count / test_fault_count()) {
        test_reset(command);
        const int status = (fault == KILL ? kill_at : fill_disk_at)(command->line, step);
        test_assert_state(&states, status, command->line, step);
    }
}

static void try_every_writer(fault_kind kind) {
    test_prepare_commands();
    fault = kind;
    for (size_t i = 0; i < TEST_COMMAND_COUNT; i++) {
        if (TEST_COMMANDS[i].writes_database) {
            stop_at_writes(&TEST_COMMANDS[i]);
        }
    }
}

START_TEST(a_kill_at_any_moment_loses_nothing) {
    try_every_writer(KILL);
}
END_TEST

START_TEST(a_full_disk_loses_nothing_and_is_named) {
    try_every_writer(FULL_DISK);
}
END_TEST

TEST_SUITE(a_kill_at_any_moment_loses_nothing, a_full_disk_loses_nothing_and_is_named)
