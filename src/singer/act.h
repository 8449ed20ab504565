/* The singers of an act, from the lead voices of the tracks that carry its name. */
#ifndef WS_SINGER_ACT_H
#define WS_SINGER_ACT_H

#include "singer/scorer.h"

/* A band's further singers are enrolled as "Band (voice 2)" and so on. */
#define WS_VOICE_MARK " (voice "

constexpr size_t WS_NO_VOICE_OF_ACT = SIZE_MAX;

/* `ranks` takes each track's voice, from 0 for the one with the most tracks. A track that sounds
 * like no other has none, unless it is the only one. If too few agree, as on a compilation,
 * `voice_count` is 0 and no track has one. */
[[nodiscard]] int ws_act_sort(const ws_scorer *scorer, const ws_profile *leads, size_t count,
                              size_t *ranks, size_t *voice_count, ws_error *error);

typedef WS_ARRAY(ws_profile) ws_profiles;

/* Appends a profile for each of the act's main voices, or none. It looks at a bounded number of
 * tracks, and may reorder them. */
[[nodiscard]] int ws_act_voices(const ws_scorer *scorer, ws_profile *leads, size_t count,
                                ws_profiles *voices, ws_error *error);

/* As one singer's recordings. */
ws_profile ws_profiles_pool(const ws_profile *items, size_t count);

#endif
