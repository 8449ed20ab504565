#include "cli/terminal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

constexpr double REDRAW_S = 0.1;
/* Before this, an estimate of the time left is mostly noise. */
constexpr double ESTIMATE_AFTER_S = 2;

static double now_s(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void terminal_complain(const char *format, ...) {
    char sentence[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    for (char *next = sentence; *next; next++) {
        if ((unsigned char)*next < ' ' || *next == '\x7f') {
            *next = '?';
        }
    }
    fprintf(stderr, "whosings: %s\n", sentence);
}

void terminal_clear_progress(terminal *screen) {
    if (screen->is_showing_progress) {
        fputs("\r\x1b[K", stderr);
        screen->is_showing_progress = false;
    }
}

static int write_results(void *context, const char *bytes, size_t size) {
    terminal *screen = context;
    terminal_clear_progress(screen);
    if (fwrite(bytes, 1, size, stdout) != size || fflush(stdout)) {
        screen->write_errno = errno;
        screen->is_pipe_closed = errno == EPIPE;
        return -1;
    }
    return 0;
}

static void show_message(void *context, whosings_severity severity, const char *sentence) {
    terminal_clear_progress(context);
    terminal_complain("%s%s", severity == WHOSINGS_WARNING ? "warning: " : "", sentence);
}

static void show_progress(void *context, size_t done_count, size_t total_count) {
    terminal *screen = context;
    const double time_s = now_s();
    if (done_count == 0) {
        screen->started_s = time_s;
    }
    if (screen->is_showing_progress && time_s - screen->drawn_s < REDRAW_S) {
        return;
    }
    screen->drawn_s = time_s;
    screen->is_showing_progress = true;
    fprintf(stderr, "\r\x1b[K%zu of %zu done", done_count, total_count);
    const double elapsed_s = time_s - screen->started_s;
    if (done_count && elapsed_s > ESTIMATE_AFTER_S) {
        const long left_s =
            (long)(elapsed_s * (double)(total_count - done_count) / (double)done_count);
        fprintf(stderr, ", about %ld:%02ld:%02ld left", left_s / 3600, left_s / 60 % 60,
                left_s % 60);
    }
}

whosings_callbacks terminal_open(terminal *screen) {
    *screen = (terminal){.started_s = now_s()};
    return (whosings_callbacks){.context = screen,
                                .write = write_results,
                                .message = show_message,
                                .progress = isatty(STDERR_FILENO) ? show_progress : nullptr};
}
