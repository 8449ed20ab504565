#include "base/parallel.h"

#include "base/array.h"

#include <pthread.h>
#include <sched.h>

constexpr int TASKS_AHEAD_PER_THREAD = 4;

typedef struct {
    const ws_tasks *tasks;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t next_index;
    size_t end_index; /* no task at or past this is started */
    size_t finished_count;
    size_t window;
    bool *is_done;
    int status; /* of the task at end_index */
    ws_error error;
} runner;

int ws_thread_count(int wanted) {
    if (wanted) {
        return wanted;
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

int ws_thread_share(int wanted, size_t task_count) {
    return (int)((size_t)ws_thread_count(wanted) / WS_MAX(task_count, 1));
}

[[nodiscard]] static int work_on(const ws_tasks *tasks, size_t index, ws_error *error) {
    WS_TRY(ws_check_cancel(tasks->cancel, error));
    return tasks->work(tasks->context, index, error);
}

/* Called with the lock held. */
static void report(runner *run, size_t index, int status, const ws_error *error) {
    if (status && index < run->end_index) {
        run->end_index = index;
        run->status = status;
        run->error = *error;
    }
    pthread_cond_broadcast(&run->changed);
}

static void *worker(void *argument) {
    runner *run = argument;
    ws_error error = {};
    pthread_mutex_lock(&run->lock);
    while (run->next_index < run->end_index) {
        if (run->next_index >= run->finished_count + run->window) {
            pthread_cond_wait(&run->changed, &run->lock);
            continue;
        }
        const size_t index = run->next_index++;
        pthread_mutex_unlock(&run->lock);
        const int status = work_on(run->tasks, index, &error);
        pthread_mutex_lock(&run->lock);
        run->is_done[index] = true;
        report(run, index, status, &error);
    }
    pthread_mutex_unlock(&run->lock);
    return nullptr;
}

static void finish_in_order(runner *run) {
    ws_error error = {};
    pthread_mutex_lock(&run->lock);
    while (run->finished_count < run->end_index) {
        const size_t index = run->finished_count;
        if (!run->is_done[index]) {
            pthread_cond_wait(&run->changed, &run->lock);
            continue;
        }
        pthread_mutex_unlock(&run->lock);
        const int status = run->tasks->finish(run->tasks->context, index, &error);
        pthread_mutex_lock(&run->lock);
        run->finished_count++;
        report(run, index, status, &error);
    }
    pthread_mutex_unlock(&run->lock);
}

[[nodiscard]] static int run_here(const ws_tasks *tasks, ws_error *error) {
    for (size_t i = 0; i < tasks->count; i++) {
        WS_TRY(work_on(tasks, i, error));
        if (tasks->finish) {
            WS_TRY(tasks->finish(tasks->context, i, error));
        }
    }
    return 0;
}

int ws_run_tasks(const ws_tasks *tasks, ws_error *error) {
    const size_t thread_count = WS_MIN((size_t)ws_thread_count(tasks->thread_count), tasks->count);
    if (thread_count <= 1) {
        return run_here(tasks, error);
    }
    const size_t ahead =
        tasks->most_ahead ? tasks->most_ahead : TASKS_AHEAD_PER_THREAD * thread_count;
    runner run = {.tasks = tasks,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .end_index = tasks->count,
                  .window = tasks->finish ? ahead : tasks->count,
                  .is_done = calloc(tasks->count, sizeof(bool))};
    pthread_t *threads = calloc(thread_count, sizeof *threads);
    size_t started = 0;
    while (threads && run.is_done && started < thread_count &&
           pthread_create(&threads[started], nullptr, worker, &run) == 0) {
        started++;
    }
    if (started && tasks->finish) {
        finish_in_order(&run);
    }
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], nullptr);
    }
    free(threads);
    free(run.is_done);
    if (run.status && error) {
        *error = run.error;
    }
    return started ? run.status : run_here(tasks, error);
}
