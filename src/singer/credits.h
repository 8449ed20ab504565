/* What a track's tags say about who sings on it. A few English words are known. Beyond those, a
 * second act is told by its name, which works in any language. */
#ifndef WS_SINGER_CREDITS_H
#define WS_SINGER_CREDITS_H

#include "base/labels.h"

typedef enum {
    WS_CREDIT_ONE_ACT,
    WS_CREDIT_NOBODY, /* no artist, or one such as "Various Artists" */
    WS_CREDIT_GUESTS, /* several, in the artist or the title */
} ws_credit;

/* `known` holds the collection's artists. Either tag may be null. */
[[nodiscard]] int ws_credit_read(const ws_labels *known, const char *artist, const char *title,
                                 ws_credit *credit, ws_error *error);

#endif
