/* One piece of work at a time on another thread, while the caller prepares the next. */
#ifndef WS_BASE_BACKGROUND_H
#define WS_BASE_BACKGROUND_H

#include "base/error.h"

#include <pthread.h>

/* Set the first two fields and leave the others zero. It stays where it is. */
typedef struct {
    int (*work)(void *context, ws_error *error);
    void *context;
    bool is_running;
    pthread_t thread;
    int status, cause; /* the second is errno */
    ws_error error;
} ws_background;

/* After a wait that succeeded. If no thread can be had, the work is done here. */
void ws_background_start(ws_background *background);
/* Returns the status of the last work, once that is done, and sets errno if it failed. Call it
 * before freeing the context. */
int ws_background_wait(ws_background *background, ws_error *error);

#endif
