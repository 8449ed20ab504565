/* Who may use the server. */
#ifndef WS_WEB_GUARD_H
#define WS_WEB_GUARD_H

#include "web/reply.h"

/* With `token` null, only this process's user is admitted. The page's own files hold no data, and
 * need no token. */
[[nodiscard]] bool ws_guard_admits(struct MHD_Connection *connection, const char *token,
                                   bool is_api, ws_refusal *refusal);

#endif
