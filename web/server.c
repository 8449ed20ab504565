#include "web/server.h"

#include "web/call.h"
#include "web/guard.h"
#include "web/page.h"

#include <pthread.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

constexpr int MAX_CONNECTIONS = 64;
constexpr int IDLE_TIMEOUT_S = 120;

/* One request, from its headers to its answer. */
typedef struct request {
    ws_call call;
    LIST_ENTRY(request) link;
} request;

struct ws_server {
    ws_server_settings settings;
    char *page_policy;
    struct MHD_Daemon *daemon;
    pthread_mutex_t lock; /* for the next two */
    LIST_HEAD(, request) requests;
    bool is_stopping;
};

static enum MHD_Result begin_call(ws_server *server, struct MHD_Connection *connection,
                                  const char *route, const char *method, void **state) {
    request *next = calloc(1, sizeof *next);
    if (!next) {
        return MHD_NO;
    }
    ws_call_begin(&next->call, &server->settings, connection, route, method);
    pthread_mutex_lock(&server->lock);
    LIST_INSERT_HEAD(&server->requests, next, link);
    const bool is_too_late = server->is_stopping;
    pthread_mutex_unlock(&server->lock);
    *state = next;
    if (is_too_late) {
        return MHD_NO;
    }
    return next->call.refusal.status ? ws_reply_refusal(connection, &next->call.refusal) : MHD_YES;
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
    request *own = *state;
    if (!own) {
        return begin(server, connection, url, method, state);
    }
    if (*piece_size) {
        ws_call_take(&own->call, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    return ws_call_answer(&own->call, connection);
}

static void end(void *context, struct MHD_Connection *, void **state,
                enum MHD_RequestTerminationCode) {
    ws_server *server = context;
    request *own = *state;
    if (own) {
        pthread_mutex_lock(&server->lock);
        LIST_REMOVE(own, link);
        pthread_mutex_unlock(&server->lock);
        ws_call_free(&own->call);
        free(own);
        *state = nullptr;
    }
}

int ws_server_start(const ws_server_settings *settings, int listener, ws_server **result,
                    ws_error *error) {
    ws_server *server = malloc(sizeof *server);
    char *policy = ws_page_policy();
    if (!server || !policy) {
        free(server);
        free(policy);
        close(listener);
        return ws_fail_memory(error);
    }
    *server = (ws_server){*settings, policy, .lock = PTHREAD_MUTEX_INITIALIZER};
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr,
        nullptr, handle, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED,
        end, server, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_S, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)WS_UPLOAD_BUFFER_SIZE, MHD_OPTION_END);
    if (!server->daemon) {
        ws_server_stop(server);
        return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "the server could not start");
    }
    *result = server;
    return 0;
}

void ws_server_stop(ws_server *server) {
    pthread_mutex_lock(&server->lock);
    server->is_stopping = true;
    for (request *next = LIST_FIRST(&server->requests); next; next = LIST_NEXT(next, link)) {
        if (next->call.job) {
            whosings_job_cancel(next->call.job);
        }
    }
    pthread_mutex_unlock(&server->lock);
    if (server->daemon) {
        MHD_stop_daemon(server->daemon);
    }
    pthread_mutex_destroy(&server->lock);
    free(server->page_policy);
    free(server);
}
