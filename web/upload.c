#include "web/upload.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <string.h>

constexpr int MAX_PARTS = 1000;
constexpr int MOST_IN_MEMORY = 16 << 20;
constexpr size_t MAX_SIZE = (size_t)WS_MAX_UPLOAD_MIB << 20;

static bool refuse_size(ws_upload *upload) {
    return ws_refuse(upload->refusal, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the upload is over the limit of %d MiB or %d files", WS_MAX_UPLOAD_MIB,
                     MAX_PARTS);
}

static bool refuse_memory(ws_upload *upload) {
    return ws_refuse(upload->refusal, MHD_HTTP_INTERNAL_SERVER_ERROR, "there is not enough memory");
}

/* Keeps an earlier refusal, which says more. */
static bool refuse_form(ws_upload *upload) {
    return !upload->refusal->status &&
           ws_refuse(upload->refusal, MHD_HTTP_BAD_REQUEST, "the form is damaged or cut short");
}

static bool add_part(void *context, const char *field, const char *file_name) {
    ws_upload *upload = context;
    if (upload->parts.count == MAX_PARTS) {
        return refuse_size(upload);
    }
    if (ws_array_append(&upload->parts, nullptr, 1, nullptr)) {
        return refuse_memory(upload);
    }
    ws_upload_part *part = &upload->parts.items[upload->parts.count - 1];
    part->field = strdup(field);
    part->file_name = file_name ? strdup(file_name) : nullptr;
    return (part->field && (part->file_name || !file_name)) || refuse_memory(upload);
}

static bool spool_bytes(ws_upload *upload, ws_upload_part *part, const char *bytes, size_t size) {
    part->offset = upload->spool.size - (int64_t)(part->size - size - part->bytes.count);
    if (ws_spool_append(&upload->spool, part->bytes.items, part->bytes.count) ||
        ws_spool_append(&upload->spool, bytes, size)) {
        return ws_refuse(upload->refusal, MHD_HTTP_INSUFFICIENT_STORAGE,
                         "the upload cannot be copied to a temporary file: %s", strerror(errno));
    }
    ws_array_free(&part->bytes);
    return true;
}

static bool add_bytes(void *context, const char *bytes, size_t size) {
    ws_upload *upload = context;
    ws_upload_part *part = &upload->parts.items[upload->parts.count - 1];
    part->size += size;
    if (part->file_name && part->size && upload->size > MOST_IN_MEMORY) {
        return spool_bytes(upload, part, bytes, size);
    }
    ws_bytes *held = &part->bytes;
    if (ws_array_reserve(held, size + 1, nullptr) || ws_array_append(held, bytes, size, nullptr)) {
        return refuse_memory(upload);
    }
    held->items[held->count] = 0;
    return true;
}

bool ws_upload_begin(ws_upload *upload, struct MHD_Connection *connection, ws_refusal *refusal) {
    const char *length = ws_request_header(connection, "Content-Length");
    const char *type = ws_request_header(connection, "Content-Type");
    const char *name = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "file");
    upload->file_name = name ? name : "";
    upload->refusal = refusal;
    if (length && strtoull(length, nullptr, 10) > MAX_SIZE) {
        return refuse_size(upload);
    }
    if (type && av_stristart(type, MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA, nullptr)) {
        upload->form = ws_form_new(type, (ws_form_sink){upload, add_part, add_bytes});
        return upload->form || refuse_form(upload);
    }
    return true;
}

bool ws_upload_take(ws_upload *upload, const char *bytes, size_t size) {
    upload->size += size;
    if (upload->size > MAX_SIZE) {
        return refuse_size(upload);
    }
    if (upload->form) {
        return ws_form_take(upload->form, bytes, size) || refuse_form(upload);
    }
    return (upload->parts.count || add_part(upload, "audio", upload->file_name)) &&
           add_bytes(upload, bytes, size);
}

bool ws_upload_finish(ws_upload *upload) {
    return !upload->form || ws_form_is_whole(upload->form) || refuse_form(upload);
}

void ws_upload_free(ws_upload *upload) {
    ws_form_free(upload->form);
    for (size_t i = 0; i < upload->parts.count; i++) {
        free(upload->parts.items[i].field);
        free(upload->parts.items[i].file_name);
        free(upload->parts.items[i].bytes.items);
    }
    free(upload->parts.items);
    ws_spool_close(&upload->spool);
}
