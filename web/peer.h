/* Who holds the other end of a TCP connection that stays on this machine. */
#ifndef WS_WEB_PEER_H
#define WS_WEB_PEER_H

#include <sys/types.h>

/* False if the other end is on another machine, or has been closed, or the kernel does not tell. */
[[nodiscard]] bool ws_peer_user(int connection, uid_t *user);

#endif
