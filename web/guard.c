#include "web/guard.h"

#include "web/peer.h"

#include <libavutil/avstring.h>
#include <stdcountof.h>
#include <string.h>
#include <unistd.h>

/* A page that has pointed a name of its own at this machine still sends that name. Any port will
 * do, so that a tunnel works. */
static bool is_local_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < countof(names); i++) {
        const char *rest;
        if (av_stristart(host, names[i], &rest) &&
            (!*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]))) {
            return true;
        }
    }
    return false;
}

static bool is_own_origin(const char *origin, const char *host) {
    const char *rest;
    return (av_strstart(origin, "http://", &rest) || av_strstart(origin, "https://", &rest)) &&
           av_strcasecmp(rest, host) == 0;
}

/* The time that it takes does not tell how much of a guess was right. */
static bool carries_token(const char *authorization, const char *token) {
    const char *given;
    if (!authorization || !av_stristart(authorization, "Bearer ", &given)) {
        return false;
    }
    const size_t length = strlen(token);
    volatile unsigned difference = strlen(given) != length;
    for (size_t i = 0; given[i]; i++) {
        difference |= (unsigned char)(given[i] ^ token[i % length]);
    }
    return !difference;
}

static bool is_owner(struct MHD_Connection *connection) {
    uid_t user;
    return ws_peer_user(ws_request_socket(connection), &user) && user == geteuid();
}

bool ws_guard_admits(struct MHD_Connection *connection, const char *token, bool is_api,
                     ws_refusal *refusal) {
    const char *host = ws_request_header(connection, "Host");
    const char *origin = ws_request_header(connection, "Origin");
    /* Browsers leave Origin out of some requests, such as those for images. */
    const char *site = is_api ? ws_request_header(connection, "Sec-Fetch-Site") : nullptr;
    if (!token && !is_owner(connection)) {
        return ws_refuse(refusal, MHD_HTTP_FORBIDDEN,
                         "without a token, the server answers only the user who started it");
    }
    if (!host || (!token && !is_local_host(host))) {
        return ws_refuse(refusal, MHD_HTTP_FORBIDDEN,
                         "without a token, the server answers only as 127.0.0.1 or localhost");
    }
    if ((origin && !is_own_origin(origin, host)) ||
        (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0)) {
        return ws_refuse(refusal, MHD_HTTP_FORBIDDEN, "another web page may not use this server");
    }
    if (token && is_api && !carries_token(ws_request_header(connection, "Authorization"), token)) {
        return ws_refuse(refusal, MHD_HTTP_UNAUTHORIZED,
                         "this server needs its token, as `Authorization: Bearer TOKEN`");
    }
    return true;
}
