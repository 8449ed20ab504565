#include "web/form.h"

#include "base/text.h"
#include "web/parameters.h"

#include <libavutil/avstring.h>
#include <string.h>

constexpr size_t MAX_LINE_SIZE = 1 << 16;

typedef enum {
    PREAMBLE,
    BOUNDARY_LINE,
    HEADERS,
    CONTENT,
    EPILOGUE,
} form_stage;

struct ws_form {
    ws_form_sink sink;
    char *delimiter;
    form_stage stage;
    WS_ARRAY(char) pending;
    char *field, *file_name; /* of the part being read */
    /* Older clients send a field's several files as one part, which is a multipart/mixed. */
    ws_form *inner;
    const ws_form *outer;
};

ws_form *ws_form_new(const char *type, ws_form_sink sink) {
    char *boundary = ws_header_parameter(type, "boundary");
    ws_form *form = boundary && *boundary ? calloc(1, sizeof *form) : nullptr;
    if (form) {
        form->sink = sink;
        form->delimiter = ws_text_format("\r\n--%s", boundary);
        /* The first boundary need not follow a line's end. */
        if (!form->delimiter || ws_array_append(&form->pending, "\r\n", 2, nullptr)) {
            ws_form_free(form);
            form = nullptr;
        }
    }
    free(boundary);
    return form;
}

static void forget_part(ws_form *form) {
    ws_form_free(form->inner);
    free(form->field);
    free(form->file_name);
    form->inner = nullptr;
    form->field = form->file_name = nullptr;
}

void ws_form_free(ws_form *form) {
    if (form) {
        forget_part(form);
        free(form->delimiter);
        free(form->pending.items);
        free(form);
    }
}

static bool begin_content(ws_form *form) {
    const char *field = form->outer ? form->outer->field : form->field;
    form->stage = CONTENT;
    return field &&
           (form->inner || form->sink.begin_part(form->sink.context, field, form->file_name));
}

static bool take_header(ws_form *form, const char *line) {
    const char *value;
    if (av_stristart(line, "Content-Disposition:", &value) && !form->field && !form->file_name) {
        form->field = ws_header_parameter(value, "name");
        form->file_name = ws_header_parameter(value, "filename");
    } else if (av_stristart(line, "Content-Type:", &value) && !form->inner && !form->outer &&
               av_stristart(value + strspn(value, " \t"), "multipart/mixed", nullptr)) {
        form->inner = ws_form_new(value, form->sink);
        if (!form->inner) {
            return false;
        }
        form->inner->outer = form;
    }
    return true;
}

/* This and the next leave `*used` at 0 if they need more bytes. */
static bool take_line(ws_form *form, char *bytes, size_t size, size_t *used) {
    if (form->stage == BOUNDARY_LINE && size >= 2 && memcmp(bytes, "--", 2) == 0) {
        form->stage = EPILOGUE;
        *used = size;
        return true;
    }
    char *end = memchr(bytes, '\n', size);
    if (!end) {
        return size <= MAX_LINE_SIZE;
    }
    *used = (size_t)(end + 1 - bytes);
    end[end > bytes && end[-1] == '\r' ? -1 : 0] = '\0';
    if (form->stage == BOUNDARY_LINE) {
        form->stage = HEADERS;
        return !bytes[strspn(bytes, " \t")];
    }
    return *bytes ? take_header(form, bytes) : begin_content(form);
}

static bool take_content(ws_form *form, const char *bytes, size_t size, size_t *used) {
    const size_t delimiter_size = strlen(form->delimiter);
    const char *end = memmem(bytes, size, form->delimiter, delimiter_size);
    /* The last bytes may be the start of a delimiter. */
    *used = end ? (size_t)(end - bytes) : size - WS_MIN(size, delimiter_size - 1);
    if (form->stage == CONTENT &&
        !(form->inner ? ws_form_take(form->inner, bytes, *used)
                      : form->sink.take_bytes(form->sink.context, bytes, *used))) {
        return false;
    }
    if (!end) {
        return true;
    }
    const bool is_whole = !form->inner || ws_form_is_whole(form->inner);
    forget_part(form);
    form->stage = BOUNDARY_LINE;
    *used += delimiter_size;
    return is_whole;
}

bool ws_form_take(ws_form *form, const char *bytes, size_t size) {
    if (form->stage == EPILOGUE) {
        return true;
    }
    bool is_sound = !ws_array_append(&form->pending, bytes, size, nullptr);
    size_t offset = 0;
    for (size_t used = 1; is_sound && used && form->stage != EPILOGUE; offset += used) {
        char *rest = form->pending.items + offset;
        const size_t rest_size = form->pending.count - offset;
        used = 0;
        is_sound = form->stage == PREAMBLE || form->stage == CONTENT
                       ? take_content(form, rest, rest_size, &used)
                       : take_line(form, rest, rest_size, &used);
    }
    ws_array_drop(&form->pending, offset);
    return is_sound;
}

bool ws_form_is_whole(const ws_form *form) {
    return form->stage == EPILOGUE;
}
