#include "web/clients.h"

#include "base/array.h"
#include "base/parallel.h"
#include "web/peer.h"

#include <libavutil/time.h>
#include <poll.h>
#include <pthread.h>
#include <sys/queue.h>
#include <sys/socket.h>

/* Each has a socket and perhaps a spool, and a process usually has 1,024 descriptors. */
constexpr size_t MAX_CLIENTS = 256;
/* Enough that a few long jobs do not hold up short ones, and few enough to bound the memory. A
 * machine with more cores runs a job on each. */
constexpr int LEAST_TURNS = 16;
constexpr int IDLE_S = 15;
/* While others wait for a place. A client sends its request as soon as it has connected. */
constexpr int CROWDED_IDLE_S = 2;
constexpr int CROWDED_UPLOAD_PAUSE_S = 10;

struct ws_client {
    ws_clients *clients;
    int socket;
    ws_client_stage stage;
    int64_t last_heard_us;
    whosings_job *job; /* while it is in the queue */
    bool has_left;
    LIST_ENTRY(ws_client) link;
    TAILQ_ENTRY(ws_client) place;
};

struct ws_clients {
    int turn_count;
    pthread_mutex_t lock; /* for what follows, and for each client */
    pthread_cond_t queue_moved;
    LIST_HEAD(, ws_client) all;
    size_t count;
    TAILQ_HEAD(, ws_client) queue; /* whose first `turn_count` run */
    bool is_dismissed;
};

ws_clients *ws_clients_new(void) {
    ws_clients *clients = malloc(sizeof *clients);
    if (clients) {
        *clients = (ws_clients){.turn_count = WS_MAX(LEAST_TURNS, ws_thread_count(0)),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .queue_moved = PTHREAD_COND_INITIALIZER};
        TAILQ_INIT(&clients->queue);
    }
    return clients;
}

void ws_clients_free(ws_clients *clients) {
    if (!clients) {
        return;
    }
    for (ws_client *client = LIST_FIRST(&clients->all), *next; client; client = next) {
        next = LIST_NEXT(client, link);
        free(client);
    }
    pthread_cond_destroy(&clients->queue_moved);
    pthread_mutex_destroy(&clients->lock);
    free(clients);
}

ws_client *ws_clients_add(ws_clients *clients, int socket) {
    ws_client *client = malloc(sizeof *client);
    if (client) {
        *client = (ws_client){clients, socket, .stage = WS_CLIENT_NEW};
        pthread_mutex_lock(&clients->lock);
        LIST_INSERT_HEAD(&clients->all, client, link);
        clients->count++;
        pthread_mutex_unlock(&clients->lock);
    }
    return client;
}

ws_client *ws_clients_find(ws_clients *clients, int socket) {
    pthread_mutex_lock(&clients->lock);
    ws_client *client = LIST_FIRST(&clients->all);
    while (client && client->socket != socket) {
        client = LIST_NEXT(client, link);
    }
    pthread_mutex_unlock(&clients->lock);
    return client;
}

void ws_client_remove(ws_client *client) {
    if (client) {
        ws_clients *clients = client->clients;
        pthread_mutex_lock(&clients->lock);
        LIST_REMOVE(client, link);
        clients->count--;
        pthread_mutex_unlock(&clients->lock);
        free(client);
    }
}

bool ws_clients_are_full(ws_clients *clients) {
    pthread_mutex_lock(&clients->lock);
    const bool is_full = clients->count >= MAX_CLIENTS;
    pthread_mutex_unlock(&clients->lock);
    return is_full;
}

bool ws_client_is_in_the_way(ws_client *client) {
    return ws_clients_are_full(client->clients);
}

void ws_client_reach(ws_client *client, ws_client_stage stage) {
    pthread_mutex_lock(&client->clients->lock);
    client->stage = stage;
    client->last_heard_us = av_gettime_relative();
    pthread_mutex_unlock(&client->clients->lock);
}

static bool has_turn(const ws_client *client) {
    int ahead_count = 0;
    for (const ws_client *other = TAILQ_FIRST(&client->clients->queue); other != client;
         other = TAILQ_NEXT(other, place)) {
        ahead_count++;
    }
    return ahead_count < client->clients->turn_count;
}

bool ws_client_await_turn(ws_client *client, whosings_job *job) {
    ws_clients *clients = client->clients;
    pthread_mutex_lock(&clients->lock);
    client->stage = WS_CLIENT_ANSWERED;
    client->job = job;
    TAILQ_INSERT_TAIL(&clients->queue, client, place);
    while (!client->has_left && !clients->is_dismissed && !has_turn(client)) {
        pthread_cond_wait(&clients->queue_moved, &clients->lock);
    }
    const bool may_run = !client->has_left && !clients->is_dismissed;
    pthread_mutex_unlock(&clients->lock);
    return may_run;
}

void ws_client_end_turn(ws_client *client) {
    ws_clients *clients = client->clients;
    pthread_mutex_lock(&clients->lock);
    TAILQ_REMOVE(&clients->queue, client, place);
    client->job = nullptr;
    pthread_cond_broadcast(&clients->queue_moved);
    pthread_mutex_unlock(&clients->lock);
}

static int events_on(const ws_client *client, short wanted) {
    struct pollfd watch = {.fd = client->socket, .events = wanted};
    return poll(&watch, 1, 0) > 0 ? watch.revents : 0;
}

/* One on this machine that has only stopped sending, as `nc -N` does, still awaits its answer. */
static bool is_gone(const ws_client *client) {
    uid_t user;
    return events_on(client, POLLRDHUP) && !ws_peer_user(client->socket, &user);
}

static bool has_idled(const ws_client *client) {
    const bool is_crowded = client->clients->count >= MAX_CLIENTS;
    const int64_t silence_s = (av_gettime_relative() - client->last_heard_us) / 1'000'000;
    const bool is_overdue = client->stage == WS_CLIENT_IDLE
                                ? silence_s >= (is_crowded ? CROWDED_IDLE_S : IDLE_S)
                                : client->stage == WS_CLIENT_UPLOADING && is_crowded &&
                                      silence_s >= CROWDED_UPLOAD_PAUSE_S;
    /* On a busy machine, it may be the server that has not listened. */
    return is_overdue && !events_on(client, POLLIN);
}

void ws_clients_tend(ws_clients *clients) {
    pthread_mutex_lock(&clients->lock);
    for (ws_client *client = LIST_FIRST(&clients->all); client; client = LIST_NEXT(client, link)) {
        if (client->job && !client->has_left && is_gone(client)) {
            client->has_left = true;
            whosings_job_cancel(client->job);
            pthread_cond_broadcast(&clients->queue_moved);
        } else if (has_idled(client)) {
            shutdown(client->socket, SHUT_RDWR);
        }
    }
    pthread_mutex_unlock(&clients->lock);
}

void ws_clients_dismiss(ws_clients *clients) {
    pthread_mutex_lock(&clients->lock);
    clients->is_dismissed = true;
    for (ws_client *next = TAILQ_FIRST(&clients->queue); next; next = TAILQ_NEXT(next, place)) {
        whosings_job_cancel(next->job);
    }
    pthread_cond_broadcast(&clients->queue_moved);
    pthread_mutex_unlock(&clients->lock);
}
