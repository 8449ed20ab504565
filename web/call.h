/* A request under /api/ as a job: the route is the command, the query and the form's text are its
 * options, and the uploads are its files. Nothing in a request is ever taken as a path. */
#ifndef WS_WEB_CALL_H
#define WS_WEB_CALL_H

#include "web/server.h"
#include "web/upload.h"

#include <whosings/jobs.h>

/* Starts zeroed, and stays where it is. */
typedef struct {
    const whosings_command *command;
    whosings_job *job;
    ws_upload upload;
    ws_refusal refusal;
    bool wants_csv;
    ws_bytes output;
    struct json_t *messages;
    size_t messages_size;
} ws_call;

/* These two may fill the call's refusal. */
void ws_call_begin(ws_call *call, const ws_server_settings *settings,
                   struct MHD_Connection *connection, const char *route, const char *method);
void ws_call_take(ws_call *call, const char *bytes, size_t size);
/* Runs the job in its turn, unless the call is refused, and replies. */
enum MHD_Result ws_call_answer(ws_call *call, struct MHD_Connection *connection);
void ws_call_free(ws_call *call);

#endif
