/* The files of the built-in page. */
#ifndef WS_WEB_PAGE_H
#define WS_WEB_PAGE_H

#include "web/reply.h"

/* The page's Content-Security-Policy, for the caller to free. Null if there is no memory. */
[[nodiscard]] char *ws_page_policy(void);
enum MHD_Result ws_page_reply(struct MHD_Connection *connection, const char *url,
                              const char *method, const char *policy);

#endif
