/* What a track's tags say about who sings on it. */
#ifndef WS_SINGER_CREDITS_H
#define WS_SINGER_CREDITS_H

#include "base/error.h"

typedef enum {
    WS_CREDIT_ONE_ACT,
    WS_CREDIT_NOBODY, /* no artist, or one such as "Various Artists" */
    WS_CREDIT_GUESTS, /* "feat." and the like, in the artist or the title */
} ws_credit;

/* Either tag may be null. */
[[nodiscard]] int ws_credit_read(const char *artist, const char *title, ws_credit *credit,
                                 ws_error *error);

#endif
