#include "singer/people.h"

#include <math.h>

/* Chosen on singers who take turns over a band, and on songs with one singer. Voices of one
 * recording share its band and room, so it takes more than even odds to join two. A third singer is
 * rarer than a second, and one who sings little is rarer than one who sings much. */
constexpr double SAME_PERSON_EVIDENCE = 1.6;
constexpr double THIRD_SINGER_DOUBT = 1;
constexpr double USUAL_PART_S = 20;
/* A few seconds show less, and a wrong new voice would go on taking its singer's segments. */
constexpr double SAME_LIVE_PERSON_EVIDENCE = 0.25;
constexpr double LEAST_NEW_VOICE_S = 1.5;

typedef struct {
    const ws_scorer *scorer;
    size_t count;
    uint64_t left, named; /* a bit for each voice that stands for a person */
    ws_embedding sums[WS_MAX_VOICES];
    ws_profile profiles[WS_MAX_VOICES];
} company;

static bool find_pair(const company *own, size_t pair[static 2]) {
    double most = SAME_PERSON_EVIDENCE - (__builtin_popcountll(own->left) > 2) * THIRD_SINGER_DOUBT;
    pair[1] = 0;
    for (size_t a = 0; a < own->count; a++) {
        for (size_t b = a + 1; b < own->count; b++) {
            const uint64_t both = (uint64_t)1 << a | (uint64_t)1 << b;
            if ((own->left & both) != both || (own->named & both) == both) {
                continue;
            }
            const double lesser_s = fminf(own->sums[a].voice_s, own->sums[b].voice_s);
            const double evidence = ws_evidence(own->scorer, &own->profiles[a], &own->profiles[b]) +
                                    log(USUAL_PART_S / fmin(lesser_s, 2 * USUAL_PART_S));
            if (evidence > most) {
                most = evidence;
                pair[0] = a;
                pair[1] = b;
            }
        }
    }
    return pair[1];
}

void ws_people_find(const ws_scorer *scorer, const ws_voices *voices, uint64_t named,
                    unsigned char people[static WS_MAX_VOICES]) {
    company own = {scorer, voices->count, ((uint64_t)1 << voices->count) - 1, .named = named};
    for (size_t v = 0; v < own.count; v++) {
        people[v] = (unsigned char)v;
        own.sums[v] = voices->sums[v];
        own.profiles[v] = ws_profile_of(scorer, &own.sums[v]);
    }
    for (size_t pair[2] = {}; find_pair(&own, pair);) {
        ws_embedding_add(&own.sums[pair[0]], &own.sums[pair[1]]);
        own.profiles[pair[0]] = ws_profile_of(scorer, &own.sums[pair[0]]);
        own.left &= ~((uint64_t)1 << pair[1]);
        own.named |= (own.named >> pair[1] & 1) << pair[0];
        for (size_t v = 0; v < own.count; v++) {
            people[v] = people[v] == pair[1] ? (unsigned char)pair[0] : people[v];
        }
    }
}

size_t ws_live_people_meet(ws_live_people *people, const ws_scorer *scorer,
                           const ws_embedding *voice) {
    const ws_profile heard = ws_profile_of(scorer, voice);
    const bool may_be_new = voice->voice_s >= LEAST_NEW_VOICE_S && people->count < WS_MAX_VOICES;
    double most = may_be_new ? SAME_LIVE_PERSON_EVIDENCE : -INFINITY;
    size_t person = people->count;
    for (size_t i = 0; i < people->count; i++) {
        const double evidence = ws_evidence(scorer, &heard, &people->profiles[i]);
        person = evidence > most ? i : person;
        most = fmax(most, evidence);
    }
    person = WS_MIN(person, WS_MAX_VOICES - 1);
    people->count += person == people->count;
    ws_embedding_add(&people->sums[person], voice);
    people->profiles[person] = ws_profile_of(scorer, &people->sums[person]);
    return person;
}
