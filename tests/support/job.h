/* Runs commands inside the test's own process, and looks into the database that they leave. */
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "base/hash.h"

/* For test_job: the paper's first classifier, which needs no weights. */
#define JOB_GMM_A " method=gmm-a separation=none "

/* Runs a line such as "singers/remove quiet= Alto" on one thread: a slash stands for the space in
 * a command's name, and a word with "=" is an option. The results go to test_out, and a failure to
 * test_error. It asserts nothing, so a child process may call it. */
int test_job(const char *line);

/* Asserts that whosings.db opens and is whole, and hashes all of its rows but the cache's. */
ws_hash test_database_state(void);

/* Runs statements on whosings.db as another program would. Gives the last integer that they do. */
long long test_sql(const char *sql);

/* Makes `to` a copy of `from`, or removes it if there is no `from`. */
void test_copy_file(const char *from, const char *to);

#endif
