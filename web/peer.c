/* TCP passes no credentials, so the other end is looked up by its addresses: see sock_diag(7). */
#include "web/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct sockaddr_in6 v6;
    struct sockaddr_in v4;
    struct sockaddr any;
} address;

static void put_address(const address *place, __be16 *port, __be32 host[static 4]) {
    if (place->any.sa_family == AF_INET6) {
        *port = place->v6.sin6_port;
        memcpy(host, &place->v6.sin6_addr, sizeof place->v6.sin6_addr);
    } else {
        *port = place->v4.sin_port;
        host[0] = place->v4.sin_addr.s_addr;
    }
}

static bool look_up(const struct inet_diag_req_v2 *wanted, struct inet_diag_msg *found) {
    const struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {{.nlmsg_len = sizeof question,
                   .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                   .nlmsg_flags = NLM_F_REQUEST},
                  *wanted};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer = {};
    const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0) {
        return false;
    }
    /* The kernel has answered by the time that the question is sent. */
    const bool is_found = send(kernel, &question, sizeof question, 0) == sizeof question &&
                          recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
                          answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    *found = answer.body;
    return is_found;
}

bool ws_peer_user(int connection, uid_t *user) {
    address ours = {};
    address theirs = {};
    if (getsockname(connection, &ours.any, &(socklen_t){sizeof ours}) ||
        getpeername(connection, &theirs.any, &(socklen_t){sizeof theirs})) {
        return false;
    }
    struct inet_diag_req_v2 wanted = {.sdiag_family = (__u8)theirs.any.sa_family,
                                      .sdiag_protocol = IPPROTO_TCP,
                                      .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    put_address(&theirs, &wanted.id.idiag_sport, wanted.id.idiag_src);
    put_address(&ours, &wanted.id.idiag_dport, wanted.id.idiag_dst);
    struct inet_diag_msg found;
    /* A closed socket has no inode, and passes for root's. One that is gone altogether leads to
     * whatever listens on its port. */
    if (!look_up(&wanted, &found) || !found.idiag_inode || found.idiag_state == TCP_LISTEN) {
        return false;
    }
    *user = found.idiag_uid;
    return true;
}
