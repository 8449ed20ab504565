/* HTTP responses, with the headers that all of them carry. */
#ifndef WS_WEB_REPLY_H
#define WS_WEB_REPLY_H

#include "base/array.h"
#include "web/clients.h"

#include <microhttpd.h>

/* Why a request gets no answer. A zeroed one refuses nothing. */
typedef struct {
    unsigned status; /* of HTTP */
    ws_error cause;
} ws_refusal;

/* Fills a refusal, and gives false. */
#define ws_refuse(refusal, http_status, ...)                                                       \
    (ws_error_set(&(refusal)->cause, WHOSINGS_ERROR_USAGE, __VA_ARGS__),                           \
     (refusal)->status = (http_status), false)

typedef struct {
    unsigned status;
    const char *type;
    const void *body; /* copied */
    size_t size;
    const char *policy;   /* a Content-Security-Policy, or null for one that allows nothing */
    const char *messages; /* the header Whosings-Messages, or null */
} ws_reply;

enum MHD_Result ws_reply_send(struct MHD_Connection *connection, const ws_reply *reply);
/* Sends {"status":"error","error":...}. */
enum MHD_Result ws_reply_refusal(struct MHD_Connection *connection, const ws_refusal *refusal);

/* A request's header, or null. */
const char *ws_request_header(struct MHD_Connection *connection, const char *name);
int ws_request_socket(struct MHD_Connection *connection);
ws_client *ws_request_client(struct MHD_Connection *connection);

#endif
