#ifndef WS_BASE_OBSERVER_H
#define WS_BASE_OBSERVER_H

#include "base/parallel.h"

/* Whoever waits for long work. Either function may be null; both are called on the waiting thread.
 */
typedef struct {
    void *context;
    void (*message)(void *context, whosings_severity severity, const char *sentence);
    int (*progress)(void *context, double done, double total); /* anything but 0 cancels */
} ws_observer;

[[gnu::format(printf, 3, 4)]]
void ws_say(const ws_observer *observer, whosings_severity severity, const char *format, ...);
[[nodiscard]] int ws_show_progress(const ws_observer *observer, double done, double total,
                                   ws_error *error);
/* ws_run_tasks, with progress. */
[[nodiscard]] int ws_run_observed(const ws_observer *observer, const ws_tasks *tasks,
                                  ws_error *error);

#endif
