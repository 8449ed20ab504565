#include "web/parameters.h"

#include <libavutil/avstring.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

/* Browsers leave a backslash as it is, so it escapes only itself, and a quote that is not the
 * last. */
static bool is_escape(const char *text) {
    return text[0] == '\\' && (text[1] == '\\' || (text[1] == '"' && strchr(text + 2, '"')));
}

/* Copies the value at `text`, and gives what follows it. */
static const char *read_value(const char *text, char *value) {
    if (*text == '"') {
        for (text++; *text && *text != '"'; text++) {
            text += is_escape(text);
            *value++ = *text;
        }
        *value = '\0';
        return text;
    }
    size_t length = strcspn(text, ";");
    while (length && strchr(" \t", text[length - 1])) {
        length--;
    }
    av_strlcpy(value, text, length + 1);
    return text + length;
}

static bool find_value(const char *header, const char *name, const char *mark, char *value) {
    for (const char *next = header; (next = strchr(next, ';'));) {
        const char *key = skip_spaces(next + 1);
        next = key + strcspn(key, "=;");
        if (*next == '=') {
            const char *rest;
            const bool is_wanted = av_stristart(key, name, &rest) &&
                                   av_strstart(rest, mark, &rest) && skip_spaces(rest) == next;
            next = read_value(skip_spaces(next + 1), value);
            if (is_wanted) {
                return true;
            }
        }
    }
    return false;
}

char *ws_header_parameter(const char *header, const char *name) {
    char *value = malloc(strlen(header) + 1);
    const char *language;
    if (value && find_value(header, name, "*", value) && av_stristart(value, "UTF-8'", &language) &&
        strchr(language, '\'')) {
        const char *encoded = strchr(language, '\'') + 1;
        memmove(value, encoded, strlen(encoded) + 1);
        MHD_http_unescape(value);
        return value;
    }
    if (value && find_value(header, name, "", value)) {
        return value;
    }
    free(value);
    return nullptr;
}
