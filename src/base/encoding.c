#include "base/encoding.h"

#include "base/text.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

char *ws_decode(const void *bytes, size_t size, const char *encoding, size_t *length) {
    size_t room = 3 * size;
    char *text = calloc(room + 1, 1);
    iconv_t converter = text ? iconv_open("UTF-8//IGNORE", encoding) : nullptr;
    if (!text || (intptr_t)converter == -1) {
        free(text);
        return nullptr;
    }
    char *next = (char *)bytes;
    char *end = text;
    iconv(converter, &next, &size, &end, &room);
    iconv_close(converter);
    if (length) {
        *length = (size_t)(end - text);
    }
    return text;
}

char *ws_decode_unstated(const void *bytes, size_t size) {
    const char *text = size ? bytes : "";
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0)) {
        return ws_decode(text, size, "UTF-16", nullptr);
    }
    const size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *copy = strndup(text + mark, size - mark);
    if (!copy || ws_text_is_valid(copy)) {
        return copy;
    }
    free(copy);
    return ws_decode(text + mark, size - mark, mark ? "UTF-8" : "WINDOWS-1252", nullptr);
}
