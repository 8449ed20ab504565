/* The one parallel runner. Results do not depend on the number of threads. */
#ifndef WS_BASE_PARALLEL_H
#define WS_BASE_PARALLEL_H

#include "base/cancel.h"

#include <stddef.h>

typedef int ws_task(void *context, size_t index, ws_error *error);

typedef struct {
    size_t count;
    int thread_count; /* 0 for all cores. With one thread or one task, no thread is started */
    const ws_cancel *cancel;
    void *context;
    /* Called for each index, on any thread. */
    ws_task *work;
    /* Optional. Called after `work` for each index in order, on the calling thread. Work runs only
     * a few indices a thread ahead of it, which bounds the memory that results hold. */
    ws_task *finish;
    size_t most_ahead; /* how many tasks may be started and not finished; 0 for those few */
} ws_tasks;

/* How many threads a `thread_count` stands for. */
int ws_thread_count(int wanted);
/* How many of them each of these tasks may use: threads with no task of their own help the others.
 */
int ws_thread_share(int wanted, size_t task_count);

/* Stops at the failure with the lowest index, and returns it. Some later tasks may have had their
 * work done and not been finished, so the caller frees what `work` made. */
[[nodiscard]] int ws_run_tasks(const ws_tasks *tasks, ws_error *error);

#endif
