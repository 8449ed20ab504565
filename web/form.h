/* Splits a multipart/form-data body (RFC 7578) into its parts, as it arrives in any pieces.
 * libmicrohttpd's own parser takes a header's parameters in only one of their spellings. */
#ifndef WS_WEB_FORM_H
#define WS_WEB_FORM_H

#include "base/array.h"

/* Either function stops the reading by giving false. `file_name` is null if the part has none. */
typedef struct {
    void *context;
    bool (*begin_part)(void *context, const char *field, const char *file_name);
    bool (*take_bytes)(void *context, const char *bytes, size_t size);
} ws_form_sink;

typedef struct ws_form ws_form;

/* `type` is the body's Content-Type. Gives null if that has no boundary, or memory runs out. */
[[nodiscard]] ws_form *ws_form_new(const char *type, ws_form_sink sink);
void ws_form_free(ws_form *form);

/* False if the form is damaged, memory ran out or the sink said so. */
[[nodiscard]] bool ws_form_take(ws_form *form, const char *bytes, size_t size);
/* Whether its last boundary has come. */
bool ws_form_is_whole(const ws_form *form);

#endif
