#include "base/text.h"

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

char *ws_text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? nullptr : text;
}

/* The length of the first character, or a negative number if it is not UTF-8. */
static utf8proc_ssize_t next_character(const char *text, utf8proc_int32_t *character) {
    return utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4),
                            character);
}

bool ws_text_is_valid(const char *text) {
    return utf8proc_decompose((const utf8proc_uint8_t *)text, 0, nullptr, 0, UTF8PROC_NULLTERM) >=
           0;
}

static char *escape(const char *text, bool escapes_controls) {
    char *copy = malloc(4 * strlen(text) + 1);
    if (!copy) {
        return nullptr;
    }
    char *end = copy;
    while (*text) {
        utf8proc_int32_t character;
        const utf8proc_ssize_t length = next_character(text, &character);
        if (length < 0 ||
            (escapes_controls && utf8proc_category(character) == UTF8PROC_CATEGORY_CC)) {
            end += snprintf(end, 5, "\\x%02X", (unsigned char)*text++);
        } else {
            end = mempcpy(end, text, (size_t)length);
            text += length;
        }
    }
    *end = '\0';
    return copy;
}

char *ws_text_valid(const char *text) {
    return escape(text, false);
}

char *ws_text_printable(const char *text) {
    return escape(text, true);
}

char *ws_text_fold(const char *text) {
    char *valid = ws_text_valid(text);
    char *folded = valid ? (char *)utf8proc_NFKC_Casefold((utf8proc_uint8_t *)valid) : nullptr;
    free(valid);
    if (!folded) {
        return nullptr;
    }
    char *end = folded;
    char *rest;
    const char *const spaces = " \t\r\n";
    for (char *word = strtok_r(folded, spaces, &rest); word;
         word = strtok_r(nullptr, spaces, &rest)) {
        if (end != folded) {
            *end++ = ' ';
        }
        const size_t length = strlen(word);
        memmove(end, word, length);
        end += length;
    }
    *end = '\0';
    return folded;
}

char *ws_text_for_shell(const char *text) {
    char *quoted = nullptr;
    char *copy =
        av_escape(&quoted, text, nullptr, AV_ESCAPE_MODE_QUOTE, 0) < 0 ? nullptr : strdup(quoted);
    av_free(quoted);
    return copy;
}

const char *ws_plural(size_t count) {
    return count == 1 ? "" : "s";
}

size_t ws_text_width(const char *text) {
    size_t width = 0;
    while (*text) {
        utf8proc_int32_t character;
        const utf8proc_ssize_t length = next_character(text, &character);
        width += length < 0 ? 1 : (size_t)utf8proc_charwidth(character);
        text += WS_MAX(length, 1);
    }
    return width;
}

const char *ws_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *ws_path_extension(const char *path) {
    const char *name = ws_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool ws_parse_number(const char *text, double *number) {
    if (!*text || text[strspn(text, "0123456789+-.eE")]) {
        return false;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return !*end && isfinite(*number);
}

/* snprintf takes as long over a melody's numbers as the FFT does over its frames. */
static void write_digits(long long scaled, int decimals, char *text) {
    int count = 1;
    for (long long rest = scaled / 10; rest || count <= decimals; rest /= 10) {
        count++;
    }
    text[count - decimals] = '.';
    for (int place = 0; place < count; place++, scaled /= 10) {
        text[count - place - (place >= decimals)] = (char)('0' + scaled % 10);
    }
}

ws_number_text ws_format_number(double number, int decimals) {
    ws_number_text result = {""};
    if (!isfinite(number)) {
        return result;
    }
    long long scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    const double scaled = round(fabs(number) * (double)scale);
    if (decimals == 0 || scaled >= 1e18) {
        /* Neither form has a decimal point. */
        snprintf(result.text, sizeof result.text, fabs(number) < 1e18 ? "%.0f" : "%.0e",
                 round(number) + 0.0);
    } else {
        const bool has_sign = number < 0 && scaled > 0;
        result.text[0] = '-';
        write_digits((long long)scaled, decimals, result.text + has_sign);
    }
    return result;
}

ws_number_text ws_format_short_number(double number, int decimals) {
    ws_number_text result = ws_format_number(number, decimals);
    if (strchr(result.text, '.')) {
        char *last = result.text + strlen(result.text) - 1;
        while (*last == '0') {
            last--;
        }
        last[*last != '.'] = '\0';
    }
    return result;
}

const char *ws_strings_keep(ws_strings *pool, char *owned) {
    if (!owned || ws_array_push(pool, owned, nullptr)) {
        free(owned);
        return nullptr;
    }
    return owned;
}

void ws_strings_free(ws_strings *pool) {
    for (size_t i = 0; i < pool->count; i++) {
        free(pool->items[i]);
    }
    ws_array_free(pool);
}
