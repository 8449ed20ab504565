#include "singer/credits.h"

#include "base/text.h"

#include <stdcountof.h>
#include <string.h>

static const char *const NOBODY[] = {"",    "various", "various artists", "va",        "v.a.",
                                     "v/a", "unknown", "unknown artist",  "[unknown]", "<unknown>"};
/* Each counts after a space or a bracket. */
static const char *const GUEST_WORDS[] = {"feat.", "feat ",      "ft.",
                                          "ft ",   "featuring ", "duet with "};

static bool has_guest_word(const char *text) {
    for (const char *at = text; (at = strpbrk(at, " ([")); at++) {
        for (size_t i = 0; i < countof(GUEST_WORDS); i++) {
            if (strncmp(at + 1, GUEST_WORDS[i], strlen(GUEST_WORDS[i])) == 0) {
                return true;
            }
        }
    }
    return false;
}

static ws_credit credit_of(const char *artist, const char *title) {
    for (size_t i = 0; i < countof(NOBODY); i++) {
        if (strcmp(artist, NOBODY[i]) == 0) {
            return WS_CREDIT_NOBODY;
        }
    }
    /* FFmpeg joins a repeated tag with semicolons. */
    const bool lists_several = strchr(artist, ';') || strstr(artist, " vs. ");
    return lists_several || has_guest_word(artist) || has_guest_word(title) ? WS_CREDIT_GUESTS
                                                                            : WS_CREDIT_ONE_ACT;
}

int ws_credit_read(const char *artist, const char *title, ws_credit *credit, ws_error *error) {
    char *folded_artist = ws_text_fold(artist ? artist : "");
    char *folded_title = ws_text_fold(title ? title : "");
    const int status = folded_artist && folded_title ? 0 : ws_fail_memory(error);
    if (!status) {
        *credit = credit_of(folded_artist, folded_title);
    }
    free(folded_artist);
    free(folded_title);
    return status;
}
