/* Sorts voices by singer, with no names and no count given. */
#ifndef WS_SINGER_GROUPING_H
#define WS_SINGER_GROUPING_H

#include "singer/scorer.h"

/* `groups` takes a number for each voice, from 0 in order of first member. Groups are joined
 * while the evidence that their members share a singer is, on average, `least_evidence`. */
[[nodiscard]] int ws_group_voices(const ws_scorer *scorer, const ws_profile *voices, size_t count,
                                  double least_evidence, size_t *groups, ws_error *error);

#endif
