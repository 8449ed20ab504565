/* A track is held against its artist's other tracks: together, and one by one, since a band may
 * have two singers. That counts only as far as those agree among themselves, which a compilation's
 * do not. If the tag is wrong, the singer is a stranger or one of the other artists. A second round
 * weighs each track by the chance that its own tag is right.
 *
 * Only the least supported tracks are held against the other artists, and against a shortlist of
 * those, so the time grows in step with the collection. */
#include "singer/tag_check.h"

#include "singer/shortlist.h"

#include <math.h>

/* Chosen on produced songs, with one tag in ten changed. */
constexpr double WRONG_TAG_ODDS = 0.1;
constexpr double STRANGER_SHARE = 0.3; /* of wrong tags */
/* Of an act's tracks, the share that only one other track may sound like. */
constexpr double SECOND_SINGER_SHARE = 0.1;
constexpr double ONE_ACT_LOG_ODDS = 2.5; /* that a name is not a compilation's, before listening */
constexpr double MOST_AGREEMENT = 3;     /* that one track may add to those, or take */
constexpr double AGREEMENT_SHARE = 0.5;  /* since each pair is counted from both its sides */

/* Past this evidence from the other tracks together, nothing else is tried. */
constexpr double SURE_EVIDENCE = 3;
constexpr double SAME_SINGER_EVIDENCE = 4; /* between two acts */
constexpr size_t MAX_PEERS = 64;
constexpr size_t MAX_SUSPECTS = 8000;
constexpr int ROUND_COUNT = 2;

typedef struct {
    size_t first, count; /* in `members` */
    ws_embedding sum;
    ws_profile voice;
    double agreement;
} act;

typedef struct {
    double weight;    /* the chance that its tag is right */
    double likeness;  /* to its act, as a likelihood ratio */
    double agreement; /* what that adds to its act's */
    size_t suspect;   /* its place among them, from 1, or 0 */
} verdict;

typedef struct {
    size_t index;
    double likeness;
    ws_shortlist near; /* of acts */
} suspect;

typedef struct {
    const ws_scorer *scorer;
    const ws_tagged_voice *voices;
    size_t count;
    WS_ARRAY(act) acts; /* the artists that have a voice */
    WS_ARRAY(size_t) act_of_artist;
    WS_ARRAY(size_t) members; /* the voices, act by act */
    WS_ARRAY(verdict) verdicts;
    WS_ARRAY(suspect) suspects;
} check;

static void free_check(check *own) {
    free(own->acts.items);
    free(own->act_of_artist.items);
    free(own->members.items);
    free(own->verdicts.items);
    free(own->suspects.items);
}

static act *act_of(const check *own, size_t index) {
    return &own->acts.items[own->act_of_artist.items[own->voices[index].artist] - 1];
}

[[nodiscard]] static int sort_into_acts(check *own, size_t artist_count, ws_error *error) {
    WS_TRY(ws_array_append(&own->act_of_artist, nullptr, artist_count, error));
    WS_TRY(ws_array_append(&own->members, nullptr, own->count, error));
    WS_TRY(ws_array_append(&own->verdicts, nullptr, own->count, error));
    size_t act_count = 0;
    for (size_t i = 0; i < own->count; i++) {
        size_t *number = &own->act_of_artist.items[own->voices[i].artist];
        *number = *number ? *number : ++act_count;
    }
    WS_TRY(ws_array_append(&own->acts, nullptr, act_count, error));
    for (size_t i = 0; i < own->count; i++) {
        act_of(own, i)->count++;
    }
    for (size_t a = 0, first = 0; a < act_count; a++) {
        own->acts.items[a].first = first;
        first += own->acts.items[a].count;
        own->acts.items[a].count = 0;
    }
    for (size_t i = 0; i < own->count; i++) {
        act *artist = act_of(own, i);
        own->members.items[artist->first + artist->count++] = i;
        own->verdicts.items[i].weight = 1;
    }
    return 0;
}

static void add_share(const check *own, size_t index, double sign, ws_embedding *sum) {
    ws_embedding share = {};
    ws_singer_add(&share, &own->voices[index].voice.centred);
    ws_embedding_add_scaled(sum, &share, (float)(sign * own->verdicts.items[index].weight));
}

static ws_profile pool_without(const check *own, size_t index) {
    ws_embedding others = act_of(own, index)->sum;
    add_share(own, index, -1, &others);
    return ws_profile_of_pool(&others);
}

/* `place` is the voice's among its act's. Those beside it there are the likeliest to be from its
 * album. */
static double likeness(const check *own, const act *artist, size_t place) {
    const size_t *members = own->members.items + artist->first;
    const ws_profile *voice = &own->voices[members[place]].voice;
    const ws_profile pool = pool_without(own, members[place]);
    const double together = ws_evidence(own->scorer, voice, &pool);
    if (together > SURE_EVIDENCE) {
        return exp(together);
    }
    const size_t count = WS_MIN(artist->count, MAX_PEERS);
    const size_t first = WS_MIN(place - WS_MIN(place, count / 2), artist->count - count);
    double one_by_one = 0;
    double total = 0;
    for (size_t i = first; i < first + count; i++) {
        const double weight = i == place ? 0 : own->verdicts.items[members[i]].weight;
        one_by_one += weight * exp(ws_evidence(own->scorer, voice, &own->voices[members[i]].voice));
        total += weight;
    }
    return (1 - SECOND_SINGER_SHARE) * exp(together) + SECOND_SINGER_SHARE * one_by_one / total;
}

static void listen_to_act(check *own, act *artist) {
    const size_t *members = own->members.items + artist->first;
    artist->sum = (ws_embedding){};
    artist->agreement = 0;
    for (size_t i = 0; i < artist->count; i++) {
        add_share(own, members[i], 1, &artist->sum);
    }
    artist->voice = ws_profile_of_pool(&artist->sum);
    for (size_t i = 0; i < artist->count && artist->count > 1; i++) {
        verdict *found = &own->verdicts.items[members[i]];
        found->likeness = likeness(own, artist, i);
        found->agreement = AGREEMENT_SHARE * found->weight *
                           fmin(fmax(log(found->likeness), -MOST_AGREEMENT), MOST_AGREEMENT);
        artist->agreement += found->agreement;
    }
}

static int least_alike_first(const void *a, const void *b) {
    const suspect *first = a;
    const suspect *second = b;
    return first->likeness != second->likeness ? (first->likeness > second->likeness ? 1 : -1)
                                               : (first->index > second->index ? 1 : -1);
}

[[nodiscard]] static int choose_suspects(check *own, ws_error *error) {
    WS_FREED WS_ARRAY(ws_sketch) sketches = {};
    for (size_t a = 0; a < own->acts.count; a++) {
        WS_TRY(ws_array_push(&sketches, ws_sketch_of(&own->acts.items[a].voice), error));
    }
    for (size_t i = 0; i < own->count; i++) {
        const suspect next = {i, .likeness = own->verdicts.items[i].likeness};
        const bool is_in_doubt = act_of(own, i)->count > 1 && next.likeness < exp(SURE_EVIDENCE);
        WS_TRY(is_in_doubt ? ws_array_push(&own->suspects, next, error) : 0);
    }
    if (own->suspects.count > MAX_SUSPECTS) {
        qsort(own->suspects.items, own->suspects.count, sizeof(suspect), least_alike_first);
        own->suspects.count = MAX_SUSPECTS;
    }
    for (size_t i = 0; i < own->suspects.count; i++) {
        suspect *next = &own->suspects.items[i];
        next->near =
            ws_shortlist_for(&own->voices[next->index].voice, sketches.items, sketches.count);
        own->verdicts.items[next->index].suspect = i + 1;
    }
    return 0;
}

/* The likelihood of a voice if its tag is wrong, over that if a stranger sings. A singer may have
 * two names, as her own and her band's, so an act that sounds like the track's own does not count.
 */
static double likeness_elsewhere(const check *own, size_t index, size_t *likelier) {
    const size_t place = own->verdicts.items[index].suspect;
    const double usual = exp(WS_USUAL_STRANGER_EVIDENCE);
    const double share = (1 - STRANGER_SHARE) / (double)WS_MAX(own->acts.count - 1, 1);
    double total = STRANGER_SHARE + (1 - STRANGER_SHARE) * usual;
    if (!place) {
        return total;
    }
    const ws_shortlist *near = &own->suspects.items[place - 1].near;
    const ws_profile peers = pool_without(own, index);
    double most = STRANGER_SHARE;
    for (size_t i = 0; i < near->count; i++) {
        const act *other = &own->acts.items[near->places[i]];
        const double ratio =
            exp(ws_evidence(own->scorer, &own->voices[index].voice, &other->voice));
        if (other == act_of(own, index) ||
            (ratio > 1 && ws_evidence(own->scorer, &peers, &other->voice) > SAME_SINGER_EVIDENCE)) {
            continue;
        }
        total += share * (ratio - usual);
        if (share * ratio > most) {
            most = share * ratio;
            *likelier = own->voices[own->members.items[other->first]].artist;
        }
    }
    return total;
}

static ws_tag_doubt doubt(const check *own, size_t index) {
    const act *artist = act_of(own, index);
    const verdict *found = &own->verdicts.items[index];
    ws_tag_doubt made = {-INFINITY, SIZE_MAX};
    if (artist->count > 1) {
        const double is_one_act =
            ws_logistic(ONE_ACT_LOG_ODDS + artist->agreement - found->agreement);
        const double right = is_one_act * found->likeness + (1 - is_one_act);
        made.log_odds =
            log(WRONG_TAG_ODDS * likeness_elsewhere(own, index, &made.likelier) / right);
    }
    return made;
}

int ws_check_tags(const ws_scorer *scorer, const ws_tagged_voice *voices, size_t count,
                  size_t artist_count, ws_tag_doubt *doubts, ws_error *error) {
    constexpr double LEAST_WEIGHT = 0.01; /* so that rounding does not swamp what is left */
    WS_SCOPED(free_check) check own = {scorer, voices, .count = count};
    WS_TRY(sort_into_acts(&own, artist_count, error));
    for (int round = 0; round < ROUND_COUNT; round++) {
        for (size_t a = 0; a < own.acts.count; a++) {
            listen_to_act(&own, &own.acts.items[a]);
        }
        WS_TRY(round ? 0 : choose_suspects(&own, error));
        for (size_t i = 0; i < count; i++) {
            doubts[i] = doubt(&own, i);
            own.verdicts.items[i].weight = fmax(ws_logistic(-doubts[i].log_odds), LEAST_WEIGHT);
        }
    }
    return 0;
}
