#include "singer/credits.h"

#include <stdcountof.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

/* These two lists are not to grow. */
static const char *const NOBODY[] = {"",    "various", "various artists", "va",        "v.a.",
                                     "v/a", "unknown", "unknown artist",  "[unknown]", "<unknown>"};
/* Each counts after a space or a bracket. Only the first is never a plain part of a title. */
static const char *const GUEST_WORDS[] = {"feat.", "feat ",      "ft.",
                                          "ft ",   "featuring ", "duet with "};
/* Looking for names takes time in the square of this. */
constexpr size_t LONGEST_SEARCHED = 300;

/* A letter or digit of a script that puts spaces between its words. */
static bool is_inside_word(const char *text) {
    utf8proc_int32_t character = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4),
                     &character);
    const utf8proc_category_t kind = utf8proc_category(character);
    return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NO &&
           utf8proc_charwidth(character) < 2;
}

static bool starts_character(const char *at) {
    return (*at & 0xc0) != 0x80;
}

/* `at` is after the start of its text. */
static bool is_boundary(const char *at) {
    const char *before = at - 1;
    while (!starts_character(before)) {
        before--;
    }
    return starts_character(at) && !(is_inside_word(before) && is_inside_word(at));
}

/* The end of the shortest known name at `from` that ends after `past`, or null. */
static const char *name_end(const ws_labels *known, const char *from, const char *past) {
    for (const char *end = past + 1; *past && end[-1] && end <= from + LONGEST_SEARCHED; end++) {
        if (is_boundary(end) && ws_labels_find(known, from, (size_t)(end - from)) != SIZE_MAX) {
            return end;
        }
    }
    return nullptr;
}

/* One known name, something that joins, and then another. */
static bool joins_known(const ws_labels *known, const char *artist) {
    for (const char *end = artist; (end = name_end(known, artist, end));) {
        const char *joiner = end + strspn(end, " ");
        for (const char *next = joiner + 1; *joiner && *next && next < artist + LONGEST_SEARCHED;
             next++) {
            const char *last = is_boundary(next) ? name_end(known, next, next) : nullptr;
            if (last && (last - next != end - artist ||
                         memcmp(next, artist, (size_t)(end - artist)) != 0)) {
                return true;
            }
        }
    }
    return false;
}

/* In a title, a word such as "Ft." needs a bracket before it, or a known name after it. */
static bool has_guest_word(const ws_labels *known, const char *text, bool is_title) {
    for (const char *at = text; (at = strpbrk(at, " ([")); at++) {
        for (size_t i = 0; i < countof(GUEST_WORDS); i++) {
            const size_t length = strlen(GUEST_WORDS[i]);
            if (strncmp(at + 1, GUEST_WORDS[i], length) != 0) {
                continue;
            }
            const char *guest = at + 1 + length + strspn(at + 1 + length, " ");
            if (!is_title || i == 0 || *at != ' ' || name_end(known, guest, guest)) {
                return true;
            }
        }
    }
    return false;
}

/* As in "Song (con Bo)". A word must come first, or "(Live)" could be a band. */
static bool brackets_known(const ws_labels *known, const char *artist, const char *title) {
    const char *open = title;
    for (const char *close; (open = strpbrk(open, "([")) && (close = strpbrk(open, ")]"));
         open = close) {
        for (const char *at = open + 2; at < close && at < open + LONGEST_SEARCHED; at++) {
            const size_t length = (size_t)(close - at);
            if (is_boundary(at) && ws_labels_find(known, at, length) != SIZE_MAX &&
                (strlen(artist) != length || memcmp(at, artist, length) != 0)) {
                return true;
            }
        }
    }
    return false;
}

static ws_credit credit_of(const ws_labels *known, const char *artist, const char *title) {
    for (size_t i = 0; i < countof(NOBODY); i++) {
        if (strcmp(artist, NOBODY[i]) == 0) {
            return WS_CREDIT_NOBODY;
        }
    }
    const bool lists_several = strchr(artist, ';') || strstr(artist, " vs. ");
    return lists_several || has_guest_word(known, artist, false) || joins_known(known, artist) ||
                   has_guest_word(known, title, true) || brackets_known(known, artist, title)
               ? WS_CREDIT_GUESTS
               : WS_CREDIT_ONE_ACT;
}

int ws_credit_read(const ws_labels *known, const char *artist, const char *title, ws_credit *credit,
                   ws_error *error) {
    WS_FREED char *folded_artist = ws_text_fold(artist ? artist : "");
    WS_FREED char *folded_title = ws_text_fold(title ? title : "");
    if (!folded_artist || !folded_title) {
        return ws_fail_memory(error);
    }
    *credit = credit_of(known, folded_artist, folded_title);
    return 0;
}
