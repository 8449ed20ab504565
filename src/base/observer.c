#include "base/observer.h"

#include <stdarg.h>
#include <stdio.h>

void ws_say(const ws_observer *observer, whosings_severity severity, const char *format, ...) {
    if (!observer->message) {
        return;
    }
    ws_error sentence;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence.message, sizeof sentence.message, format, arguments);
    va_end(arguments);
    observer->message(observer->context, severity, sentence.message);
}

int ws_show_progress(const ws_observer *observer, double done, double total, ws_error *error) {
    const ws_cancel is_cancelled =
        observer->progress && observer->progress(observer->context, done, total);
    return ws_check_cancel(&is_cancelled, error);
}

typedef struct {
    const ws_observer *observer;
    const ws_tasks *tasks;
} observed;

[[nodiscard]] static int work(void *context, size_t index, ws_error *error) {
    const ws_tasks *tasks = ((const observed *)context)->tasks;
    return tasks->work(tasks->context, index, error);
}

[[nodiscard]] static int finish(void *context, size_t index, ws_error *error) {
    const observed *own = context;
    WS_TRY(own->tasks->finish ? own->tasks->finish(own->tasks->context, index, error) : 0);
    return ws_show_progress(own->observer, (double)index + 1, (double)own->tasks->count, error);
}

int ws_run_observed(const ws_observer *observer, const ws_tasks *tasks, ws_error *error) {
    ws_tasks wrapped = *tasks;
    wrapped.context = &(observed){observer, tasks};
    wrapped.work = work;
    wrapped.finish = finish;
    WS_TRY(ws_show_progress(observer, 0, (double)tasks->count, error));
    return ws_run_tasks(&wrapped, error);
}
