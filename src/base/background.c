#include "base/background.h"

#include <errno.h>

/* Called with the lock held. */
static void do_allowed(ws_background *background) {
    while (background->done_count < background->allowed_count && !background->status &&
           !background->is_closing) {
        const size_t index = background->done_count;
        pthread_mutex_unlock(&background->lock);
        const int status = background->work(background->context, index, &background->error);
        const int cause = errno;
        pthread_mutex_lock(&background->lock);
        background->status = status;
        background->cause = cause;
        background->done_count += !status;
        pthread_cond_broadcast(&background->changed);
    }
}

static void *serve(void *argument) {
    ws_background *background = argument;
    pthread_mutex_lock(&background->lock);
    for (do_allowed(background); !background->is_closing; do_allowed(background)) {
        pthread_cond_wait(&background->changed, &background->lock);
    }
    pthread_mutex_unlock(&background->lock);
    return nullptr;
}

void ws_background_open(ws_background *background, ws_task *work, void *context) {
    *background = (ws_background){work, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER};
    background->has_thread = pthread_create(&background->thread, nullptr, serve, background) == 0;
}

void ws_background_close(ws_background *background) {
    if (background->has_thread) {
        pthread_mutex_lock(&background->lock);
        background->is_closing = true;
        pthread_cond_broadcast(&background->changed);
        pthread_mutex_unlock(&background->lock);
        pthread_join(background->thread, nullptr);
    }
}

void ws_background_allow(ws_background *background, size_t count) {
    pthread_mutex_lock(&background->lock);
    background->allowed_count = count;
    pthread_cond_broadcast(&background->changed);
    if (!background->has_thread) {
        do_allowed(background);
    }
    pthread_mutex_unlock(&background->lock);
}

int ws_background_wait(ws_background *background, size_t count, ws_error *error) {
    pthread_mutex_lock(&background->lock);
    while (background->done_count < count && !background->status) {
        pthread_cond_wait(&background->changed, &background->lock);
    }
    const int status = background->done_count < count ? background->status : 0;
    pthread_mutex_unlock(&background->lock);
    if (status) {
        ws_error_set(error, status, "%s", background->error.message);
        errno = background->cause;
    }
    return status;
}
