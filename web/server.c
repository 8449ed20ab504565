#include "web/server.h"

#include "web/call.h"
#include "web/guard.h"
#include "web/page.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* For an upload or an answer that has stalled. */
constexpr unsigned TIMEOUT_S = 120;
constexpr int TEND_EVERY_MS = 100;
constexpr int RETRY_AFTER_MS = 10;

struct ws_server {
    ws_server_settings settings;
    int listener;
    char *page_policy;
    ws_clients *clients;
    struct MHD_Daemon *daemon;
};

static enum MHD_Result begin_call(ws_server *server, struct MHD_Connection *connection,
                                  const char *route, const char *method, void **state) {
    ws_call *call = *state = calloc(1, sizeof *call);
    if (!call) {
        return MHD_NO;
    }
    ws_call_begin(call, &server->settings, connection, route, method);
    return call->refusal.status ? ws_reply_refusal(connection, &call->refusal) : MHD_YES;
}

static enum MHD_Result begin(ws_server *server, struct MHD_Connection *connection, const char *url,
                             const char *method, void **state) {
    static const char api[] = "/api/";
    const bool is_api = strncmp(url, api, strlen(api)) == 0;
    ws_refusal refusal = {};
    if (!ws_guard_admits(connection, server->settings.token, is_api, &refusal)) {
        return ws_reply_refusal(connection, &refusal);
    }
    return is_api ? begin_call(server, connection, url + strlen(api), method, state)
                  : ws_page_reply(connection, url, method, server->page_policy);
}

/* Called once with the headers, then for each piece of the body, and then with nothing. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *, const char *piece,
                              size_t *piece_size, void **state) {
    ws_call *call = *state;
    ws_client_reach(ws_request_client(connection), WS_CLIENT_UPLOADING);
    if (!call) {
        return begin(server, connection, url, method, state);
    }
    if (*piece_size) {
        ws_call_take(call, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    return ws_call_answer(call, connection);
}

static void end(void *, struct MHD_Connection *connection, void **state,
                enum MHD_RequestTerminationCode) {
    ws_client_reach(ws_request_client(connection), WS_CLIENT_IDLE);
    if (*state) {
        ws_call_free(*state);
        free(*state);
        *state = nullptr;
    }
}

static void follow_connection(void *clients, struct MHD_Connection *connection, void **client,
                              enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *client = ws_clients_find(clients, ws_request_socket(connection));
        ws_client_reach(*client, WS_CLIENT_IDLE);
    } else {
        ws_client_remove(*client);
    }
}

int ws_server_start(const ws_server_settings *settings, int listener, ws_server **result,
                    ws_error *error) {
    ws_server *server = malloc(sizeof *server);
    if (!server) {
        close(listener);
        return ws_fail_memory(error);
    }
    *server = (ws_server){*settings, listener, ws_page_policy(), .clients = ws_clients_new()};
    if (!server->page_policy || !server->clients) {
        ws_server_stop(server);
        return ws_fail_memory(error);
    }
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            MHD_USE_NO_LISTEN_SOCKET,
        0, nullptr, nullptr, handle, server, MHD_OPTION_NOTIFY_COMPLETED, end, nullptr,
        MHD_OPTION_NOTIFY_CONNECTION, follow_connection, server->clients,
        MHD_OPTION_CONNECTION_TIMEOUT, TIMEOUT_S, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)WS_UPLOAD_BUFFER_SIZE, MHD_OPTION_END);
    if (!server->daemon) {
        ws_server_stop(server);
        return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "the server could not start");
    }
    *result = server;
    return 0;
}

/* libmicrohttpd would reset the connections that are over its limit. Taken here, they wait in the
 * listener's queue. Gives false if some may be waiting still. */
static bool let_clients_in(ws_server *server) {
    while (!ws_clients_are_full(server->clients)) {
        struct sockaddr_storage address;
        socklen_t size = sizeof address;
        const int socket = accept4(server->listener, (struct sockaddr *)&address, &size,
                                   SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (socket < 0) {
            return errno == EAGAIN;
        }
        ws_client *client = ws_clients_add(server->clients, socket);
        if (!client) {
            close(socket);
        } else if (MHD_add_connection(server->daemon, socket, (struct sockaddr *)&address, size) !=
                   MHD_YES) {
            ws_client_remove(client);
        }
    }
    return false;
}

void ws_server_run(ws_server *server, const ws_cancel *cancel) {
    while (!*cancel) {
        if (let_clients_in(server)) {
            poll(&(struct pollfd){.fd = server->listener, .events = POLLIN}, 1, TEND_EVERY_MS);
        } else {
            poll(nullptr, 0, RETRY_AFTER_MS);
        }
        ws_clients_tend(server->clients);
    }
}

void ws_server_stop(ws_server *server) {
    close(server->listener);
    if (server->daemon) {
        ws_clients_dismiss(server->clients);
        MHD_stop_daemon(server->daemon);
    }
    ws_clients_free(server->clients);
    free(server->page_policy);
    free(server);
}
