/* Which of a recording's voices are one person. singer/voices.h leaves a verse and a chorus apart
 * if in doubt, which suits a search; a listener would count them as one. */
#ifndef WS_SINGER_PEOPLE_H
#define WS_SINGER_PEOPLE_H

#include "singer/voices.h"

/* `people` takes, for each voice, the lowest number of a voice of the same person. Two voices whose
 * bits are set in `named` are never joined. */
void ws_people_find(const ws_scorer *scorer, const ws_voices *voices, uint64_t named,
                    unsigned char people[static WS_MAX_VOICES]);

/* The people heard so far in live sound. Starts zeroed. */
typedef struct {
    size_t count;
    ws_embedding sums[WS_MAX_VOICES];
    ws_profile profiles[WS_MAX_VOICES];
} ws_live_people;

/* Adds a few seconds of one voice, and gives its person's number, from 0. */
size_t ws_live_people_meet(ws_live_people *people, const ws_scorer *scorer,
                           const ws_embedding *voice);

#endif
