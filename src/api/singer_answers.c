/* From a recording's voiceprint to the identity, the verification, the timeline and the embedding.
 */
#include "api/analyser.h"

#include "singer/people.h"

#include <math.h>

static int compare_candidates(const void *a, const void *b) {
    const whosings_candidate *first = a;
    const whosings_candidate *second = b;
    return first->score != second->score ? (first->score < second->score ? 1 : -1)
                                         : strcmp(first->singer, second->singer);
}

static int by_voice(const void *a, const void *b) {
    const whosings_candidate *first = a;
    const whosings_candidate *second = b;
    return first->voice_s != second->voice_s ? (first->voice_s < second->voice_s ? 1 : -1)
                                             : compare_candidates(a, b);
}

/* The best candidate, and any other who has a voice of their own, if they are likely enough. */
static size_t pick_singers(const whosings_candidate *candidates, size_t count, double threshold,
                           whosings_candidate *singers) {
    size_t picked = 0;
    for (size_t i = 0; i < count && picked < WS_MAX_VOICES; i++) {
        if ((i == 0 || candidates[i].voice_s > 0) && candidates[i].probability >= threshold) {
            singers[picked++] = candidates[i];
        }
    }
    qsort(singers, picked, sizeof *singers, by_voice);
    return picked;
}

/* What either way of identifying gives. */
typedef struct {
    const char *const *names;
    WS_ARRAY(ws_score) scores; /* none if there is no voice */
    double usual_threshold;
} ranking;

static void free_ranking(ranking *own) {
    free(own->scores.items);
}

[[nodiscard]] static int rank_by_embedding(const ws_singers *singers, const ws_voiceprint *cells,
                                           ranking *own, ws_error *error) {
    own->names = (const char *const *)singers->names.items;
    own->usual_threshold = WS_NAME_THRESHOLD;
    if (!cells->count) {
        return 0;
    }
    WS_TRY(ws_array_append(&own->scores, nullptr, singers->names.count, error));
    return ws_gallery_score(singers->gallery, cells, own->scores.items, error);
}

[[nodiscard]] static int rank_by_classifier(const ws_classifier *classifier,
                                            const ws_features *features, ranking *own,
                                            ws_error *error) {
    own->names = classifier->names.items;
    own->usual_threshold = classifier->method->default_threshold;
    if (!features->row_count) {
        return 0;
    }
    WS_TRY(ws_array_append(&own->scores, nullptr, classifier->names.count, error));
    return classifier->method->score(classifier->model, &features, 1, own->scores.items, error);
}

static const whosings_candidate *keep_candidates(ws_pool *pool, whosings_candidate *candidates,
                                                 size_t count) {
    for (size_t i = 0; i < count; i++) {
        candidates[i].singer = ws_pool_text(pool, candidates[i].singer);
    }
    return ws_pool_copy(pool, candidates, count * sizeof *candidates);
}

[[nodiscard]] static int decide(const ws_query *query, const ranking *ranked, ws_analysis *own,
                                ws_error *error) {
    const size_t count = ranked->scores.count;
    WS_FREED whosings_candidate *candidates = calloc(count, sizeof *candidates);
    if (!candidates) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        const ws_score *score = &ranked->scores.items[i];
        candidates[i] = (whosings_candidate){ranked->names[i], score->score, score->probability,
                                             score->voice_s};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    whosings_identity *identity = &own->identity;
    whosings_candidate singers[WS_MAX_VOICES] = {};
    identity->singer_count = pick_singers(
        candidates, count, ws_threshold_or(query->threshold, ranked->usual_threshold), singers);
    identity->singers = keep_candidates(&own->pool, singers, identity->singer_count);
    identity->candidate_count = query->top ? WS_MIN(query->top, count) : count;
    identity->candidates = keep_candidates(&own->pool, candidates, identity->candidate_count);
    identity->verdict = identity->singer_count ? WHOSINGS_IDENTIFIED : WHOSINGS_UNKNOWN;
    identity->singer = singers[0].singer;
    const bool is_probable = !identity->singer_count && candidates->probability >= WS_PROBABLE;
    identity->probably = is_probable ? candidates->singer : nullptr;
    return 0;
}

[[nodiscard]] static int identify(const ws_analyser *analyser, ws_analysis *own, ws_error *error) {
    own->identity = (whosings_identity){.verdict = WHOSINGS_NO_VOICE,
                                        .voice_s = own->result.voice_s,
                                        .duration_s = own->result.duration_s,
                                        .warning = own->result.warning};
    own->result.identity = &own->identity;
    WS_SCOPED(free_ranking) ranking ranked = {};
    WS_TRY(analyser->classifier
               ? rank_by_classifier(analyser->classifier, &own->classifier_features, &ranked, error)
               : rank_by_embedding(analyser->singers, &own->extraction.cells, &ranked, error));
    return ranked.scores.count ? decide(&analyser->query, &ranked, own, error) : 0;
}

[[nodiscard]] static int verify(const ws_analyser *analyser, ws_analysis *own, ws_error *error) {
    ws_score score = {NAN, NAN, 0};
    if (own->extraction.cells.count) {
        WS_TRY(ws_gallery_score(analyser->claimed, &own->extraction.cells, &score, error));
    }
    const double needed = ws_threshold_or(analyser->query.threshold, WS_NAME_THRESHOLD);
    own->result.verification = ws_pool_item(
        &own->pool, whosings_verification, ws_pool_text(&own->pool, analyser->claimed_name),
        score.probability >= needed, score.score, score.probability);
    return 0;
}

static bool is_named(const ws_guess *guess, double threshold) {
    return guess->score.probability >= ws_threshold_or(threshold, WS_NAME_THRESHOLD);
}

whosings_segment ws_segment_of(const ws_singers *singers, double threshold, double start_s,
                               double end_s, const ws_guess *guess, int voice) {
    whosings_segment segment = {start_s, end_s, .probability = NAN, voice};
    if (is_named(guess, threshold)) {
        segment.singer = singers->names.items[guess->singer];
        segment.probability = guess->score.probability;
    }
    return segment;
}

static void free_naming(ws_naming *naming) {
    free(naming->voices.labels.items);
}

/* Also gives one label to a person's voices that have no name, so that their turns are not cut. */
static void find_people(const ws_analyser *analyser, ws_naming *naming,
                        unsigned char people[static WS_MAX_VOICES]) {
    ws_voices *voices = &naming->voices;
    uint64_t named = 0;
    for (size_t v = 0; v < voices->count; v++) {
        named |= (uint64_t)is_named(&naming->guesses[v], analyser->query.threshold) << v;
    }
    ws_people_find(analyser->extractor.scorer, voices, named, people);
    for (size_t i = 0; i < voices->labels.count; i++) {
        const unsigned char own = voices->labels.items[i];
        unsigned char first = named >> own & 1 ? own : 0;
        while (first < own && (people[first] != people[own] || named >> first & 1)) {
            first++;
        }
        voices->labels.items[i] = first;
    }
}

[[nodiscard]] static int follow_turns(const ws_analyser *analyser, ws_analysis *own,
                                      ws_error *error) {
    const ws_voiceprint *cells = &own->extraction.cells;
    WS_SCOPED(free_naming) ws_naming naming = {};
    WS_FREED ws_segments turns = {};
    WS_TRY(ws_name_voices(analyser->singers->gallery, cells->items, cells->count, &naming, nullptr,
                          error));
    unsigned char people[WS_MAX_VOICES];
    int numbers[WS_MAX_VOICES] = {}; /* of the people, in the order in which they first sing */
    int person_count = 0;
    find_people(analyser, &naming, people);
    WS_TRY(ws_segments_find(cells->items, naming.voices.labels.items, cells->count, &turns, error));
    const whosings_segment **list = ws_pool_calloc(&own->pool, turns.count, sizeof *list);
    for (size_t i = 0; list && i < turns.count; i++) {
        const ws_segment *turn = &turns.items[i];
        int *number = &numbers[people[turn->label]];
        *number = *number ? *number : ++person_count;
        whosings_segment segment = ws_segment_of(
            analyser->singers, analyser->query.threshold, own->result.start_s + turn->start_s,
            own->result.start_s + turn->end_s, &naming.guesses[turn->label], *number);
        segment.singer = ws_pool_text(&own->pool, segment.singer);
        list[i] = ws_pool_copy(&own->pool, &segment, sizeof segment);
    }
    own->result.timeline = ws_pool_item(&own->pool, whosings_timeline, turns.count, list);
    return 0;
}

static void embed(ws_analysis *own) {
    const ws_embedding sum = ws_extraction_sum(&own->extraction);
    const ws_embedding unit = ws_embedding_unit(&sum);
    own->result.embedding =
        ws_pool_item(&own->pool, whosings_matrix, own->extraction.cells.count > 0,
                     WS_EMBEDDING_SIZE, ws_pool_copy(&own->pool, unit.values, sizeof unit.values));
}

int ws_answer_singers(const ws_analyser *analyser, ws_analysis *analysis, ws_error *error) {
    const unsigned wanted = analyser->query.wanted;
    if (wanted & WHOSINGS_EMBEDDING) {
        embed(analysis);
    }
    WS_TRY(wanted & WHOSINGS_IDENTITY ? identify(analyser, analysis, error) : 0);
    WS_TRY(wanted & WHOSINGS_VERIFICATION ? verify(analyser, analysis, error) : 0);
    return wanted & WHOSINGS_TIMELINE ? follow_turns(analyser, analysis, error) : 0;
}
