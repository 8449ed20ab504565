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

static bool add_part(ws_upload *upload, const char *field, const char *file_name) {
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

static bool add_bytes(ws_upload *upload, const char *bytes, size_t size) {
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

/* libmicrohttpd may announce a part with no bytes, and then give its first bytes. */
static bool was_announced(const ws_upload *upload, const char *field, const char *file_name) {
    const ws_upload_part *last =
        upload->parts.count ? &upload->parts.items[upload->parts.count - 1] : nullptr;
    return last && !last->size && strcmp(last->field, field) == 0 &&
           strcmp(last->file_name ? last->file_name : "", file_name ? file_name : "") == 0;
}

static enum MHD_Result take_field(void *context, enum MHD_ValueKind, const char *field,
                                  const char *file_name, const char *, const char *,
                                  const char *bytes, uint64_t offset, size_t size) {
    ws_upload *upload = context;
    if (!field) {
        return MHD_NO;
    }
    const bool is_new = offset == 0 && !was_announced(upload, field, file_name);
    return (!is_new || add_part(upload, field, file_name)) && add_bytes(upload, bytes, size)
               ? MHD_YES
               : MHD_NO;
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
        upload->form =
            MHD_create_post_processor(connection, WS_UPLOAD_BUFFER_SIZE, take_field, upload);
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
        return MHD_post_process(upload->form, bytes, size) == MHD_YES || refuse_form(upload);
    }
    return (upload->parts.count || add_part(upload, "audio", upload->file_name)) &&
           add_bytes(upload, bytes, size);
}

bool ws_upload_finish(ws_upload *upload) {
    const bool is_whole = !upload->form || MHD_destroy_post_processor(upload->form) == MHD_YES;
    upload->form = nullptr;
    return is_whole || refuse_form(upload);
}

void ws_upload_free(ws_upload *upload) {
    if (upload->form) {
        MHD_destroy_post_processor(upload->form);
    }
    for (size_t i = 0; i < upload->parts.count; i++) {
        free(upload->parts.items[i].field);
        free(upload->parts.items[i].file_name);
        free(upload->parts.items[i].bytes.items);
    }
    free(upload->parts.items);
    ws_spool_close(&upload->spool);
}
