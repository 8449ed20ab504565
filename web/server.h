/* The HTTP server: the page's files, and a job for each request under /api/. */
#ifndef WS_WEB_SERVER_H
#define WS_WEB_SERVER_H

#include "base/cancel.h"

/* The text must outlast the server. */
typedef struct {
    const char *database;
    const char *models; /* or null */
    int thread_count;   /* of each job; 0 for all cores */
    const char *token;  /* or null */
} ws_server_settings;

typedef struct ws_server ws_server;

/* Takes over a listening socket that does not block, also on failure. */
[[nodiscard]] int ws_server_start(const ws_server_settings *settings, int listener,
                                  ws_server **server, ws_error *error);
/* Lets clients in, to be answered on threads of the server's own, until it is cancelled. */
void ws_server_run(ws_server *server, const ws_cancel *cancel);
/* Cancels the running jobs, waits for them, and frees the server. */
void ws_server_stop(ws_server *server);

#endif
