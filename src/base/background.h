/* A thread that does numbered pieces of work in order, as its owner allows them, while the owner
 * goes on. If no thread can be had, the owner does each as it allows it. */
#ifndef WS_BASE_BACKGROUND_H
#define WS_BASE_BACKGROUND_H

#include "base/parallel.h"

#include <pthread.h>

/* It stays where it is. */
typedef struct {
    ws_task *work;
    void *context;
    bool has_thread;
    pthread_t thread;
    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    size_t allowed_count, done_count;
    bool is_closing;
    int status, cause; /* of the piece that failed, which is the last; `cause` is its errno */
    ws_error error;
} ws_background;

void ws_background_open(ws_background *background, ws_task *work, void *context);
/* Ends the piece under way, and starts no other. Takes a zeroed background too. */
void ws_background_close(ws_background *background);

/* Allows the first `count` pieces. */
void ws_background_allow(ws_background *background, size_t count);
/* Waits for the first `count` pieces, which are allowed. If one of them failed, it sets errno too.
 */
[[nodiscard]] int ws_background_wait(ws_background *background, size_t count, ws_error *error);

#endif
