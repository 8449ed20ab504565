/* A small setting in which every command but `serve` has something to do. */
#ifndef TESTS_SUPPORT_COMMANDS_H
#define TESTS_SUPPORT_COMMANDS_H

#include "support/job.h"

typedef struct {
    const char *line;    /* for test_job; any files go under out/ */
    const char *halfway; /* a line that does only its first transaction, or null */
    bool writes_database;
    bool starts_empty; /* with no database */
} test_command;

extern const test_command TEST_COMMANDS[];
extern const size_t TEST_COMMAND_COUNT;

/* Makes the files that they need, once for a test. */
void test_prepare_commands(void);
/* Puts back the database that the command starts from. */
void test_reset(const test_command *command);

/* How many faults to try in a command, at most: a few, or $WHOSINGS_TEST_FAULTS. */
long test_fault_count(void);

/* The states that a command may leave the database in, however it ends. */
typedef struct {
    ws_hash before, halfway, after;
} test_states;

/* Leaves the command's results in test_out. */
test_states test_states_of(const test_command *command);
/* For a run that ended with `status`. */
void test_assert_state(const test_states *states, int status, const char *label, long trial);

#endif
