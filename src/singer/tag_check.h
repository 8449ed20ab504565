/* Which tracks sound unlike the others that carry their artist's name. */
#ifndef WS_SINGER_TAG_CHECK_H
#define WS_SINGER_TAG_CHECK_H

#include "singer/scorer.h"

/* A track's voices together, or an enrolled singer's. */
typedef struct {
    ws_profile voice;
    size_t artist;
    int64_t id; /* of the track, or 0 for an enrolled recording */
} ws_tagged_voice;

typedef struct {
    double log_odds; /* that the tag is wrong; minus infinity for an artist's only track */
    size_t likelier; /* another artist, or SIZE_MAX where a stranger is likelier than any */
} ws_tag_doubt;

/* Fills a doubt for each voice. */
[[nodiscard]] int ws_check_tags(const ws_scorer *scorer, const ws_tagged_voice *voices,
                                size_t count, size_t artist_count, ws_tag_doubt *doubts,
                                ws_error *error);

#endif
