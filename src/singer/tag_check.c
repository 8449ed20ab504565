/* A track is held against its artist's other tracks, both together and one by one, since a band may
 * have two singers. If the tag is wrong, the singer is as likely a stranger as one of the other
 * artists. A second round leaves the doubted tracks out of their artists. */
#include "singer/tag_check.h"

#include <math.h>

constexpr double WRONG_TAG_ODDS = 0.1;
/* Of an act's tracks, the share that only one other track may sound like. */
constexpr double SECOND_SINGER_SHARE = 0.2;
/* A tag with this much support is not held against every other artist, which would take time in
 * proportion to tracks times artists. */
constexpr double SURE_EVIDENCE = 6;
constexpr int ROUND_COUNT = 2;
constexpr int MAX_PEERS = 200;

typedef struct {
    ws_embedding sum;
    ws_profile voice;
    size_t last; /* of its voices that count, or SIZE_MAX */
} act;

typedef struct {
    const ws_scorer *scorer;
    const ws_tagged_voice *voices;
    size_t artist_count;
    act *artists;
    size_t *earlier; /* for each voice that counts, the one before it of its artist */
    bool *is_doubted;
} check;

static void gather(check *own, size_t count) {
    for (size_t a = 0; a < own->artist_count; a++) {
        own->artists[a] = (act){.last = SIZE_MAX};
    }
    for (size_t i = 0; i < count; i++) {
        act *artist = &own->artists[own->voices[i].artist];
        if (!own->is_doubted[i]) {
            ws_singer_add(&artist->sum, &own->voices[i].voice.centred);
            own->earlier[i] = artist->last;
            artist->last = i;
        }
    }
    for (size_t a = 0; a < own->artist_count; a++) {
        own->artists[a].voice = ws_profile_of_pool(&own->artists[a].sum);
    }
}

/* The likelihood of a voice if its tag is right, over that if a stranger sings. */
static double support(const check *own, size_t index) {
    const ws_profile *voice = &own->voices[index].voice;
    ws_embedding others = {};
    double one_by_one = 0;
    size_t peer_count = 0;
    for (size_t i = own->artists[own->voices[index].artist].last;
         i != SIZE_MAX && peer_count < MAX_PEERS; i = own->earlier[i]) {
        if (i != index) {
            ws_singer_add(&others, &own->voices[i].voice.centred);
            one_by_one += exp(ws_evidence(own->scorer, voice, &own->voices[i].voice));
            peer_count++;
        }
    }
    if (!peer_count) {
        return 1;
    }
    const ws_profile together = ws_profile_of_pool(&others);
    return (1 - SECOND_SINGER_SHARE) * exp(ws_evidence(own->scorer, voice, &together)) +
           SECOND_SINGER_SHARE * one_by_one / (double)peer_count;
}

static ws_tag_doubt doubt(const check *own, size_t index) {
    const double right = support(own, index);
    const bool is_sure = log(right) > SURE_EVIDENCE;
    ws_tag_doubt found = {.likelier = SIZE_MAX};
    double best = 1;
    double wrong = 1;
    for (size_t a = 0; a < own->artist_count && !is_sure; a++) {
        const act *artist = &own->artists[a];
        if (a != own->voices[index].artist && artist->last != SIZE_MAX) {
            const double ratio =
                exp(ws_evidence(own->scorer, &own->voices[index].voice, &artist->voice)) /
                (double)(own->artist_count - 1);
            wrong += ratio;
            found.likelier = ratio > best ? a : found.likelier;
            best = fmax(best, ratio);
        }
    }
    found.log_odds = log(WRONG_TAG_ODDS * wrong / 2 / right);
    return found;
}

int ws_check_tags(const ws_scorer *scorer, const ws_tagged_voice *voices, size_t count,
                  size_t artist_count, ws_tag_doubt *doubts, ws_error *error) {
    check own = {scorer,
                 voices,
                 artist_count,
                 calloc(artist_count + 1, sizeof(act)),
                 calloc(count + 1, sizeof(size_t)),
                 calloc(count + 1, sizeof(bool))};
    const int status = own.artists && own.earlier && own.is_doubted ? 0 : ws_fail_memory(error);
    for (int round = 0; round < ROUND_COUNT && !status; round++) {
        gather(&own, count);
        for (size_t i = 0; i < count; i++) {
            doubts[i] = doubt(&own, i);
        }
        /* Only a track that has another home is left out, or an act's tracks could all leave. */
        for (size_t i = 0; i < count; i++) {
            own.is_doubted[i] = doubts[i].log_odds > 0 && doubts[i].likelier != SIZE_MAX;
        }
    }
    free(own.artists);
    free(own.earlier);
    free(own.is_doubted);
    return status;
}
