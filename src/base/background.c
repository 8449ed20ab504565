#include "base/background.h"

#include <errno.h>

static void *run(void *argument) {
    ws_background *background = argument;
    background->status = background->work(background->context, &background->error);
    background->cause = errno;
    return NULL;
}

void ws_background_start(ws_background *background) {
    background->is_running = pthread_create(&background->thread, NULL, run, background) == 0;
    if (!background->is_running) {
        run(background);
    }
}

int ws_background_wait(ws_background *background, ws_error *error) {
    if (background->is_running) {
        pthread_join(background->thread, NULL);
        background->is_running = false;
    }
    if (background->status && error) {
        *error = background->error;
        errno = background->cause;
    }
    return background->status;
}
