#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdcountof.h>
#include <time.h>

/* `timeout`, a closing terminal and service managers send several signals at once. Only one that
 * comes later shows that somebody has tired of waiting. */
constexpr long long BURST_MS = 1000;

static whosings_job *_Atomic running_job;
static atomic_int caught_signal;
static atomic_llong first_caught_ms;

void signals_end_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void stop_job(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long now_ms = now.tv_sec * 1000LL + now.tv_nsec / 1'000'000;
    long long first_ms = 0;
    if (!atomic_compare_exchange_strong(&first_caught_ms, &first_ms, now_ms) &&
        now_ms - first_ms >= BURST_MS) {
        signals_end_by(number);
    }
    caught_signal = number;
    whosings_job *job = running_job;
    if (job) {
        whosings_job_cancel(job);
    }
}

void signals_watch(whosings_job *job) {
    running_job = job;
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < countof(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], nullptr, &before);
        if (before.sa_handler != SIG_IGN) {
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = stop_job, .sa_flags = SA_RESTART}, nullptr);
        }
    }
    /* A closed pipe and a limit on file size become failed writes. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int signals_caught(void) {
    return caught_signal;
}
