/* The HTTP server: the page's files, and a job for each request under /api/. */
#ifndef WS_WEB_SERVER_H
#define WS_WEB_SERVER_H

#include "base/error.h"

/* The text must outlast the server. */
typedef struct {
    const char *database;
    const char *models; /* or null */
    int thread_count;   /* of each job; 0 for all cores */
    const char *token;  /* or null */
} ws_server_settings;

typedef struct ws_server ws_server;

/* Takes over a listening socket, also on failure, and answers on threads of its own. */
[[nodiscard]] int ws_server_start(const ws_server_settings *settings, int listener,
                                  ws_server **server, ws_error *error);
/* Cancels the running jobs, and waits for them. */
void ws_server_stop(ws_server *server);

#endif
