#include "jobs/search.h"

#include "singer/credits.h"
#include "singer/tag_check.h"

#include <math.h>
#include <string.h>

/* Before listening, a singer is expected on about this many tracks, however large the collection.
 * So the evidence that a match needs grows with the log of its size. */
constexpr double EXPECTED_TRACKS = 6;

/* The surest matches show more of the voice than the query does, so the best tracks are judged
 * again with their help (query expansion: Chum et al., 2007). */
constexpr double HELPER_PROBABILITY = 0.85;
constexpr double HOPELESS_EVIDENCE = -2;
constexpr float SAME_RECORDING_COSINE = 0.98F;
constexpr int MAX_HELPERS = 16;
constexpr int MAX_JUDGED_AGAIN = 500;

static int best_first(const void *a, const void *b) {
    const ws_hit *first = a;
    const ws_hit *second = b;
    return first->score != second->score ? (first->score < second->score ? 1 : -1)
                                         : (first->id > second->id) - (first->id < second->id);
}

void ws_hits_sort(ws_hit *hits, size_t count) {
    if (count) {
        qsort(hits, count, sizeof *hits, best_first);
    }
}

void ws_hits_free(ws_hits *hits) {
    ws_array_free(&hits->list);
    ws_labels_free(&hits->artists);
}

typedef struct {
    const ws_collection *collection;
    ws_hits *hits;
    const ws_embedding *voice;
    double prior_log_odds;
    ws_hit *hit; /* being read again */
    WS_ARRAY(ws_embedding) helpers;
    WS_ARRAY(ws_tagged_voice) tagged;
} search;

[[nodiscard]] static int score_track(void *context, const ws_track_row *track, ws_error *error) {
    const search *own = context;
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->collection, track, &voices, error));
    ws_hit hit = {.id = track->id};
    hit.score = ws_track_evidence(own->collection->scorer, &voices, own->voice, &hit.voices);
    hit.probability = ws_logistic(hit.score + own->prior_log_odds);
    return ws_array_push(&own->hits->list, hit, error);
}

static bool is_same_recording(const search *own, const ws_embedding *a, const ws_embedding *b) {
    return ws_cosine(own->collection->scorer, a, b) > SAME_RECORDING_COSINE;
}

[[nodiscard]] static int take_helper(void *context, const ws_track_row *track, ws_error *error) {
    search *own = context;
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->collection, track, &voices, error));
    const ws_embedding helper = ws_track_pool(own->collection->scorer, &voices, own->hit->voices);
    bool is_new = !is_same_recording(own, &helper, own->voice);
    for (size_t i = 0; i < own->helpers.count; i++) {
        is_new &= !is_same_recording(own, &helper, &own->helpers.items[i]);
    }
    return is_new ? ws_array_push(&own->helpers, helper, error) : 0;
}

[[nodiscard]] static int judge_again(void *context, const ws_track_row *track, ws_error *error) {
    const search *own = context;
    const ws_scorer *scorer = own->collection->scorer;
    ws_hit *hit = own->hit;
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->collection, track, &voices, error));
    const ws_embedding heard = ws_track_pool(scorer, &voices, hit->voices);
    ws_embedding wider = *own->voice;
    for (size_t i = 0; i < own->helpers.count; i++) {
        /* No track, or copy of it, may vouch for itself. */
        if (!is_same_recording(own, &heard, &own->helpers.items[i])) {
            ws_singer_add(&wider, &own->helpers.items[i]);
        }
    }
    wider = ws_embedding_unit(&wider);
    hit->score = (hit->score + ws_track_evidence(scorer, &voices, &wider, &hit->voices)) / 2;
    hit->probability = ws_logistic(hit->score + own->prior_log_odds);
    return 0;
}

/* Brings the hits that may yet match to the front, best first, and returns how many. */
static size_t shortlist(ws_hit *hits, size_t count) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        if (hits[i].score > HOPELESS_EVIDENCE) {
            const ws_hit hit = hits[i];
            hits[i] = hits[listed];
            hits[listed++] = hit;
        }
    }
    ws_hits_sort(hits, listed);
    return WS_MIN(listed, MAX_JUDGED_AGAIN);
}

[[nodiscard]] static int expand(search *own, ws_error *error) {
    ws_store *store = own->collection->store;
    ws_hit *hits = own->hits->list.items;
    const size_t count = shortlist(hits, own->hits->list.count);
    for (size_t i = 0;
         i < count && own->helpers.count < MAX_HELPERS && hits[i].probability >= HELPER_PROBABILITY;
         i++) {
        own->hit = &hits[i];
        WS_TRY(ws_store_track_with_id(store, hits[i].id, take_helper, own, error));
    }
    for (size_t i = 0; i < count && own->helpers.count; i++) {
        own->hit = &hits[i];
        WS_TRY(ws_store_track_with_id(store, hits[i].id, judge_again, own, error));
    }
    return 0;
}

int ws_search_voice(const ws_collection *collection, const ws_embedding *voice, int64_t track_count,
                    ws_hits *hits, ws_error *error) {
    search own = {collection, hits, voice,
                  .prior_log_odds = log(EXPECTED_TRACKS / (EXPECTED_TRACKS + (double)track_count))};
    WS_TRY(ws_store_each_track_voices(collection->store, collection->weights_id, score_track, &own,
                                      error));
    const int status = expand(&own, error);
    free(own.helpers.items);
    return status;
}

[[nodiscard]] static int add_tagged(search *own, const char *artist, const ws_embedding *voice,
                                    ws_error *error) {
    ws_tagged_voice tagged = {.voice = *voice};
    WS_TRY(ws_labels_add(&own->hits->artists, artist, &tagged.artist, error));
    return ws_array_push(&own->tagged, tagged, error);
}

[[nodiscard]] static int take_track(void *context, const ws_track_row *track, ws_error *error) {
    search *own = context;
    ws_credit credit = WS_CREDIT_NOBODY;
    WS_TRY(ws_credit_read(track->artist, track->title, &credit, error));
    if (credit != WS_CREDIT_ONE_ACT || !track->voices_size ||
        strcmp(track->weights_id, own->collection->weights_id) != 0) {
        return 0;
    }
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->collection, track, &voices, error));
    const ws_embedding whole = ws_track_pool(own->collection->scorer, &voices, UINT64_MAX);
    WS_TRY(add_tagged(own, track->artist, &whole, error));
    return ws_array_push(&own->hits->list, ((ws_hit){track->id, .voices = UINT64_MAX}), error);
}

[[nodiscard]] static int gather(search *own, const ws_enrolled *enrolled, ws_error *error) {
    WS_TRY(ws_store_each_track(own->collection->store, take_track, own, error));
    const ws_training_set *set = &enrolled->set;
    for (size_t i = 0; i < set->example_count; i++) {
        const ws_embedding sum = ws_features_sum(set->examples[i].features);
        const ws_embedding unit = ws_embedding_unit(&sum);
        WS_TRY(add_tagged(own, set->singer_names[set->examples[i].singer], &unit, error));
    }
    return 0;
}

[[nodiscard]] static int check(search *own, ws_error *error) {
    const ws_strings *names = &own->hits->artists.names;
    ws_tag_doubt *doubts = calloc(own->tagged.count + 1, sizeof *doubts);
    const int status = doubts ? ws_check_tags(own->collection->scorer, own->tagged.items,
                                              own->tagged.count, names->count, doubts, error)
                              : ws_fail_memory(error);
    for (size_t i = 0; i < own->hits->list.count && !status; i++) {
        ws_hit *hit = &own->hits->list.items[i];
        hit->score = doubts[i].log_odds;
        hit->probability = ws_logistic(doubts[i].log_odds);
        hit->singer = doubts[i].likelier == SIZE_MAX ? nullptr : names->items[doubts[i].likelier];
    }
    free(doubts);
    return status;
}

int ws_search_mistagged(const ws_collection *collection, const ws_enrolled *enrolled, ws_hits *hits,
                        ws_error *error) {
    search own = {collection, .hits = hits};
    int status = gather(&own, enrolled, error);
    status = status ? status : check(&own, error);
    free(own.tagged.items);
    return status;
}
