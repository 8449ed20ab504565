/* Users' text, and numbers as text. Nothing here depends on the locale. A function that returns
 * `char *` gives memory for the caller to free, or null if there is none. */
#ifndef WS_BASE_TEXT_H
#define WS_BASE_TEXT_H

#include "base/array.h"

/* As sprintf. Use ws_format_number for fractions, whose point would follow the locale. */
[[nodiscard, gnu::format(printf, 1, 2)]]
char *ws_text_format(const char *format, ...);

bool ws_text_is_valid(const char *text);
/* A copy in which each byte that is not UTF-8 is spelled \xNN. */
[[nodiscard]] char *ws_text_valid(const char *text);
/* The same, and so are control characters: safe for a terminal, and on one line. */
[[nodiscard]] char *ws_text_printable(const char *text);
/* The form by which names are matched: the NFKC case fold, with white space trimmed and joined. */
[[nodiscard]] char *ws_text_fold(const char *text);
/* As one word of a shell's command line. */
[[nodiscard]] char *ws_text_for_shell(const char *text);
/* "" for a count of 1, and otherwise "s". */
const char *ws_plural(size_t count);
/* How many terminal columns printable text takes. */
size_t ws_text_width(const char *text);

/* The part of a path after its last slash, and that part's extension with its dot, or "". Both
 * point into `path`. */
const char *ws_path_name(const char *path);
const char *ws_path_extension(const char *path);

/* True if all of `text` is one finite decimal number. */
[[nodiscard]] bool ws_parse_number(const char *text, double *number);

typedef struct {
    char text[32];
} ws_number_text;

/* With exactly `decimals` (0 to 9) digits after the point; empty if the number is not finite. */
ws_number_text ws_format_number(double number, int decimals);
/* With at most that many: no trailing zeros. */
ws_number_text ws_format_short_number(double number, int decimals);

/* Strings that are freed together. A zeroed pool is empty. */
typedef WS_ARRAY(char *) ws_strings;

/* Takes over `owned` and returns it. Returns null if that is null or memory runs out. */
[[nodiscard]] const char *ws_strings_keep(ws_strings *pool, char *owned);
void ws_strings_free(ws_strings *pool);

#endif
