/* A request's body: the fields of a form, or else one recording. It is gathered in memory, but the
 * files of a large one go on to a spool. */
#ifndef WS_WEB_UPLOAD_H
#define WS_WEB_UPLOAD_H

#include "base/spool.h"
#include "web/form.h"
#include "web/reply.h"

constexpr int WS_MAX_UPLOAD_MIB = 256;
constexpr int WS_UPLOAD_BUFFER_SIZE = 1 << 18;

typedef struct {
    char *field;
    char *file_name; /* or null, as for a field of text */
    size_t size;
    ws_bytes bytes; /* followed by a zero; null once the part is in the spool */
    int64_t offset; /* in the spool */
} ws_upload_part;

/* Starts zeroed, and stays where it is. */
typedef struct {
    WS_ARRAY(ws_upload_part) parts;
    ws_form *form;
    const char *file_name; /* of a body that is not a form */
    size_t size;
    ws_spool spool;
    ws_refusal *refusal;
} ws_upload;

/* These three give false once they have filled `refusal`. */
[[nodiscard]] bool ws_upload_begin(ws_upload *upload, struct MHD_Connection *connection,
                                   ws_refusal *refusal);
[[nodiscard]] bool ws_upload_take(ws_upload *upload, const char *bytes, size_t size);
[[nodiscard]] bool ws_upload_finish(ws_upload *upload);
void ws_upload_free(ws_upload *upload);

#endif
