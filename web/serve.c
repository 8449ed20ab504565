/* The serve command: it opens the socket, and waits while web/server.c answers. */
#include "jobs/job.h"
#include "web/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

constexpr int DEFAULT_PORT = 8440;

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6) {
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    }
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) == INADDR_LOOPBACK;
}

/* Other characters would not come through a header or a link unchanged. */
[[nodiscard]] static int check_token(const char *token, ws_error *error) {
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";
    return token && token[strspn(token, allowed)]
               ? ws_fail(error, WHOSINGS_ERROR_USAGE,
                         "a token takes only ASCII letters, digits and -._~+/=")
               : 0;
}

/* Puts the port that was taken into `port`. */
[[nodiscard]] static int listen_on(const struct addrinfo *place, const char *host,
                                   char port[NI_MAXSERV], int *listener, ws_error *error) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    *listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(*listener, place->ai_addr, place->ai_addrlen) || listen(*listener, SOMAXCONN) ||
        getsockname(*listener, (struct sockaddr *)&bound, &size) ||
        getnameinfo((struct sockaddr *)&bound, size, nullptr, 0, port, NI_MAXSERV,
                    NI_NUMERICSERV)) {
        ws_error_set(error, WHOSINGS_ERROR_OUTPUT, "port %s of %s cannot be used: %s", port, host,
                     strerror(errno));
        if (*listener >= 0) {
            close(*listener);
        }
        return WHOSINGS_ERROR_OUTPUT;
    }
    return 0;
}

[[nodiscard]] static int open_listener(const char *host, bool has_token, char port[NI_MAXSERV],
                                       int *listener, ws_error *error) {
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *place = nullptr;
    if (getaddrinfo(strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, port, &hints, &place)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "--host takes an IP address, not \"%s\"", host);
    }
    const int status =
        has_token || is_loopback(place->ai_addr)
            ? listen_on(place, host, port, listener, error)
            : ws_fail(error, WHOSINGS_ERROR_USAGE,
                      "to listen on %s, the server needs --token or $WHOSINGS_TOKEN", host);
    freeaddrinfo(place);
    return status;
}

[[nodiscard]] static int announce(ws_job *job, const char *host, const char *port,
                                  ws_error *error) {
    char url[128];
    (void)snprintf(url, sizeof url, strchr(host, ':') ? "http://[%s]:%s/" : "http://%s:%s/", host,
                   port);
    ws_record record;
    ws_put_text(ws_record_start(&record, ws_store_path(job->context.store)), "url", url);
    WS_TRY(ws_job_emit(job, &record, error));
    WS_TRY(ws_job_flush(job, error));
    ws_job_say(job, WHOSINGS_NOTE, "open that address in a browser; Ctrl-C stops the server");
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const ws_options *options = &job->options;
    const char *host = options->host ? options->host : "127.0.0.1";
    const char *token = options->token ? options->token : getenv("WHOSINGS_TOKEN");
    token = token && *token ? token : nullptr;
    char port[NI_MAXSERV];
    (void)snprintf(port, sizeof port, "%d",
                   options->given & WS_WITH(PORT) ? options->port : DEFAULT_PORT);
    ws_store *store = nullptr;
    int listener = -1;
    ws_server *server = nullptr;
    WS_TRY(check_token(token, error));
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(open_listener(host, token, port, &listener, error));
    const ws_server_settings settings = {ws_store_path(store), options->models, options->jobs,
                                         token};
    WS_TRY(ws_server_start(&settings, listener, &server, error));
    const int status = announce(job, host, port, error);
    /* Being stopped is a server's normal end. */
    if (!status) {
        ws_server_run(server, &job->cancel);
    }
    ws_server_stop(server);
    return status;
}

static const ws_column COLUMNS[] = {{.key = "url"}, {}};

const ws_command ws_command_serve = {
    .info = {.name = "serve",
             .usage = "",
             .summary = "run the same jobs in a browser, with the microphone",
             .details =
                 "Listens on 127.0.0.1, port 8440; --port 0 takes a free one. It answers you "
                 "alone. Other users,\nand any other --host, need --token or "
                 "$WHOSINGS_TOKEN. POST /api/COMMAND answers as --json does.",
             .arguments = WHOSINGS_TAKES_NOTHING},
    .order = 161,
    .options = WS_WITH(HOST) | WS_WITH(PORT) | WS_WITH(TOKEN),
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
