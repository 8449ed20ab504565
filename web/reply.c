#include "web/reply.h"

#include "base/text.h"

#include <jansson.h>
#include <stdcountof.h>
#include <string.h>

enum MHD_Result ws_reply_send(struct MHD_Connection *connection, const ws_reply *reply) {
    const char *const headers[][2] = {
        {"Content-Type", reply->type},
        {"Content-Security-Policy", reply->policy ? reply->policy : "default-src 'none'; sandbox"},
        {"Cache-Control", "no-store"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
        {"Connection", ws_client_is_in_the_way(ws_request_client(connection)) ? "close" : nullptr},
        {"Whosings-Messages", reply->messages},
        {"Allow", reply->status == MHD_HTTP_METHOD_NOT_ALLOWED ? "POST" : nullptr},
        {"WWW-Authenticate", reply->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : nullptr},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply->size, (void *)reply->body, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    enum MHD_Result result = MHD_YES;
    for (size_t i = 0; i < countof(headers) && result == MHD_YES; i++) {
        if (headers[i][1]) {
            result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
        }
    }
    result = result == MHD_YES ? MHD_queue_response(connection, reply->status, response) : result;
    MHD_destroy_response(response);
    return result;
}

enum MHD_Result ws_reply_refusal(struct MHD_Connection *connection, const ws_refusal *refusal) {
    char *sentence = ws_text_printable(refusal->cause.message);
    json_t *object = json_pack("{ssss}", "status", "error", "error", sentence);
    char *text = json_dumps(object, JSON_COMPACT);
    char *line = text ? ws_text_format("%s\n", text) : nullptr;
    const enum MHD_Result result =
        line ? ws_reply_send(connection, &(ws_reply){refusal->status, "application/json", line,
                                                     .size = strlen(line)})
             : MHD_NO;
    free(line);
    free(text);
    json_decref(object);
    free(sentence);
    return result;
}

const char *ws_request_header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

int ws_request_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

ws_client *ws_request_client(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}
