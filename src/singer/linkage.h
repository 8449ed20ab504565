/* Average-linkage clustering of profiles by cosine. */
#ifndef WS_SINGER_LINKAGE_H
#define WS_SINGER_LINKAGE_H

#include "singer/scorer.h"

/* Joins groups until no two have a mean cosine of `least_cosine` between their members, each
 * member counting once. `groups` takes a number for each item, from 0 in order of first member. */
[[nodiscard]] int ws_link_average(const ws_profile *items, size_t count, float least_cosine,
                                  size_t *groups, ws_error *error);

#endif
