/* Sends a job's results to standard output, and its messages and progress to standard error. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <whosings/jobs.h>

typedef struct {
    bool is_showing_progress;
    double started_s;
    double drawn_s;
    int write_errno;
    bool is_pipe_closed;
} terminal;

whosings_callbacks terminal_open(terminal *screen);
void terminal_clear_progress(terminal *screen);

/* Prints "whosings: <sentence>" on standard error, with no control characters. */
[[gnu::format(printf, 1, 2)]]
void terminal_complain(const char *format, ...);

#endif
