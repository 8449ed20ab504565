/* The surest matches show more of the voice than the query does, so the best tracks are judged
 * again with their help (query expansion: Chum et al., 2007). */
#include "singer/track_search.h"

#include <math.h>

/* Before listening, a singer is expected on about this many tracks, however large the collection.
 * So the evidence that a match needs grows with the log of its size. */
constexpr double EXPECTED_TRACKS = 6;
constexpr double HELPER_PROBABILITY = 0.85;
constexpr double HOPELESS_EVIDENCE = -2;
constexpr float SAME_RECORDING_COSINE = 0.98F;
constexpr int MAX_HELPERS = 16;
constexpr int MAX_JUDGED_AGAIN = 500;

typedef struct {
    size_t count;
    ws_embedding items[MAX_HELPERS];
} helper_list;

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

double ws_match_probability(const ws_scorer *scorer, double evidence, int64_t track_count) {
    return ws_probability(
        scorer, evidence + log(EXPECTED_TRACKS / (EXPECTED_TRACKS + (double)track_count)));
}

static double probability_of(const ws_track_query *query, double evidence) {
    return ws_match_probability(query->scorer, evidence, query->track_count);
}

ws_hit ws_track_hit(const ws_track_query *query, int64_t id, const ws_track_voices *voices) {
    ws_hit hit = {.id = id};
    hit.score = ws_track_evidence(query->scorer, voices, query->voice, &hit.voices);
    hit.probability = probability_of(query, hit.score);
    return hit;
}

static bool is_same_recording(const ws_track_query *query, const ws_embedding *a,
                              const ws_embedding *b) {
    return ws_cosine(query->scorer, a, b) > SAME_RECORDING_COSINE;
}

static void take_helper(const ws_track_query *query, const ws_embedding *helper,
                        helper_list *helpers) {
    bool is_new = !is_same_recording(query, helper, &query->voice->centred);
    for (size_t i = 0; i < helpers->count; i++) {
        is_new &= !is_same_recording(query, helper, &helpers->items[i]);
    }
    if (is_new) {
        helpers->items[helpers->count++] = *helper;
    }
}

static void judge_again(const ws_track_query *query, const helper_list *helpers,
                        const ws_track_voices *voices, ws_hit *hit) {
    const ws_embedding heard = ws_track_pool(voices, hit->voices).centred;
    ws_embedding sum = query->voice->centred;
    for (size_t i = 0; i < helpers->count; i++) {
        /* No track, or copy of it, may vouch for itself. */
        if (!is_same_recording(query, &heard, &helpers->items[i])) {
            ws_singer_add(&sum, &helpers->items[i]);
        }
    }
    const ws_profile wider = ws_profile_of_pool(&sum);
    hit->score = (hit->score + ws_track_evidence(query->scorer, voices, &wider, &hit->voices)) / 2;
    hit->probability = probability_of(query, hit->score);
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

int ws_hits_refine(const ws_track_query *query, ws_hit *hits, size_t count, ws_error *error) {
    const size_t listed = shortlist(hits, count);
    helper_list helpers = {};
    ws_track_voices voices;
    for (size_t i = 0;
         i < listed && helpers.count < MAX_HELPERS && hits[i].probability >= HELPER_PROBABILITY;
         i++) {
        WS_TRY(query->load_track(query->context, hits[i].id, &voices, error));
        const ws_embedding helper = ws_track_pool(&voices, hits[i].voices).centred;
        take_helper(query, &helper, &helpers);
    }
    for (size_t i = 0; i < listed && helpers.count; i++) {
        WS_TRY(query->load_track(query->context, hits[i].id, &voices, error));
        judge_again(query, &helpers, &voices, &hits[i]);
    }
    return 0;
}
