/* The open connections: whose turn it is to run a job, who has left, and who is idle. The functions
 * may be called from any thread. */
#ifndef WS_WEB_CLIENTS_H
#define WS_WEB_CLIENTS_H

#include <whosings/jobs.h>

typedef struct ws_clients ws_clients;
typedef struct ws_client ws_client;

typedef enum {
    WS_CLIENT_NEW,  /* its socket is not touched yet */
    WS_CLIENT_IDLE, /* until a request's headers are whole */
    WS_CLIENT_UPLOADING,
    WS_CLIENT_ANSWERED,
} ws_client_stage;

/* These two give null if there is no memory. */
[[nodiscard]] ws_clients *ws_clients_new(void);
/* The socket stays the caller's, and past the first stage, open until the client is removed. */
[[nodiscard]] ws_client *ws_clients_add(ws_clients *clients, int socket);
/* For a socket that was added. */
ws_client *ws_clients_find(ws_clients *clients, int socket);
/* `client` may be null. */
void ws_client_remove(ws_client *client);
void ws_clients_free(ws_clients *clients);

/* Whether further connections must wait. */
bool ws_clients_are_full(ws_clients *clients);
/* The same, so that this one should be closed after its answer. */
bool ws_client_is_in_the_way(ws_client *client);

/* Notes a sign of life. */
void ws_client_reach(ws_client *client, ws_client_stage stage);
/* Waits until the job may run. It is cancelled if the client leaves; gives false if that, or the
 * server's end, comes first. End the turn in either case. */
[[nodiscard]] bool ws_client_await_turn(ws_client *client, whosings_job *job);
void ws_client_end_turn(ws_client *client);

/* Cancels the jobs of those who have left, and hangs up on the idle. Call it often. */
void ws_clients_tend(ws_clients *clients);
/* Cancels every job, and any that comes later. */
void ws_clients_dismiss(ws_clients *clients);

#endif
