#include "catalog/search.h"

#include "catalog/collection.h"
#include "catalog/enrolled.h"
#include "catalog/sought.h"
#include "singer/tag_check.h"
#include "singer/track_search.h"
#include "store/singers.h"

#include <math.h>

typedef WS_ARRAY(ws_hit) hit_list;

typedef struct {
    const ws_catalog *catalog;
    const ws_search *search;
    ws_results *matches;
    double threshold;
    int64_t track_count;
    ws_marks marks;
    ws_profiles voices;       /* that are sought */
    ws_track_ids named;       /* the tracks whose artist is the name that is sought */
    WS_ARRAY(hit_list) lists; /* for each of those */
    ws_enrolled enrolled;     /* these two are for wrong tags */
    ws_tagged_tracks tagged;
    hit_list hits;
    const ws_hit *hit;       /* whose track is coming */
    ws_track_voices *loaded; /* where a track's voices go */
} finder;

static void free_finder(finder *own) {
    for (size_t i = 0; i < own->lists.count; i++) {
        free(own->lists.items[i].items);
    }
    free(own->lists.items);
    free(own->voices.items);
    free(own->hits.items);
    free(own->named.items);
    ws_marks_free(&own->marks);
    ws_enrolled_free(&own->enrolled);
    ws_tagged_tracks_free(&own->tagged);
}

[[nodiscard]] static int decode_track(void *context, const ws_track_row *track, ws_error *error) {
    const finder *own = context;
    return ws_collection_voices(own->catalog, track, own->loaded, error);
}

[[nodiscard]] static int load_track(void *context, int64_t id, ws_track_voices *voices,
                                    ws_error *error) {
    finder *own = context;
    own->loaded = voices;
    return ws_store_track_with_id(own->catalog->store, id, decode_track, own, error);
}

static ws_track_query query_for(finder *own, size_t voice) {
    return (ws_track_query){own->catalog->extractor.scorer, &own->voices.items[voice],
                            own->track_count, load_track, own};
}

/* The marks were read for the name that is sought. */
static whosings_mark mark_of(const finder *own, int64_t id) {
    size_t count = 0;
    const ws_mark *mark = ws_marks_of(&own->marks, id, &count);
    return !count ? WHOSINGS_UNMARKED : (mark->sings ? WHOSINGS_SINGS : WHOSINGS_DOES_NOT_SING);
}

[[nodiscard]] static int score_track(void *context, const ws_track_row *track, ws_error *error) {
    finder *own = context;
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->catalog, track, &voices, error));
    const bool is_denied = mark_of(own, track->id) == WHOSINGS_DOES_NOT_SING;
    for (size_t v = 0; v < own->voices.count && voices.count; v++) {
        const ws_track_query query = query_for(own, v);
        ws_hit hit = ws_track_hit(&query, track->id, &voices);
        hit.score = is_denied ? -INFINITY : hit.score;
        WS_TRY(ws_array_push(&own->lists.items[v], hit, error));
    }
    return 0;
}

/* For ids, and for hits, which start with theirs. */
static int by_id(const void *a, const void *b) {
    const int64_t *first = a;
    const int64_t *second = b;
    return (*first > *second) - (*first < *second);
}

/* Each track keeps its best hit, and the voices of all that match. */
static void join_lists(finder *own) {
    for (size_t v = 0; v < own->lists.count && own->lists.count > 1 && own->lists.items->count;
         v++) {
        hit_list *list = &own->lists.items[v];
        qsort(list->items, list->count, sizeof(ws_hit), by_id);
        for (size_t i = 0; v && i < list->count; i++) {
            ws_hit *kept = &own->lists.items->items[i];
            const ws_hit *next = &list->items[i];
            const bool do_both_match = fmin(kept->probability, next->probability) >= own->threshold;
            const uint64_t both = kept->voices | next->voices;
            *kept = next->score > kept->score ? *next : *kept;
            kept->voices = do_both_match ? both : kept->voices;
        }
    }
    own->hits = own->lists.items[0];
    own->lists.items[0] = (hit_list){};
}

static void heed_tags_and_marks(finder *own) {
    const ws_track_ids *named = &own->named;
    if (named->count) {
        qsort(named->items, named->count, sizeof *named->items, by_id);
    }
    for (ws_hit *hit = own->hits.items; hit < own->hits.items + own->hits.count; hit++) {
        if (named->count &&
            bsearch(&hit->id, named->items, named->count, sizeof *named->items, by_id)) {
            hit->probability = ws_tagged_probability(own->catalog->extractor.scorer, hit->score);
        }
        const whosings_mark mark = mark_of(own, hit->id);
        hit->probability = mark ? mark == WHOSINGS_SINGS : hit->probability;
    }
}

[[nodiscard]] static int search_voices(finder *own, ws_error *error) {
    const ws_catalog *catalog = own->catalog;
    const ws_search *search = own->search;
    if (search->name) {
        WS_TRY(ws_store_read_marks(catalog->store, search->name, &own->marks, error));
        WS_TRY(ws_voices_of_name(catalog, search->singers, search->name, &own->marks, &own->voices,
                                 &own->named, error));
    }
    WS_TRY(ws_array_append(&own->lists, nullptr, own->voices.count, error));
    WS_TRY(ws_store_each_track_voices(catalog->store, catalog->extractor.id.text, score_track, own,
                                      error));
    for (size_t v = 0; v < own->lists.count; v++) {
        const ws_track_query query = query_for(own, v);
        WS_TRY(ws_hits_refine(&query, own->lists.items[v].items, own->lists.items[v].count, error));
    }
    join_lists(own);
    heed_tags_and_marks(own);
    return 0;
}

static ws_profile whole_act(const ws_scorer *, const ws_track_voices *voices) {
    return ws_track_act(voices);
}

/* Leaves the marks that speak of their track's own artist, and settles those tracks by them. */
[[nodiscard]] static int apply_artist_marks(finder *own, ws_error *error) {
    WS_FREED WS_ARRAY(bool) is_kept = {};
    WS_TRY(ws_array_append(&is_kept, nullptr, own->marks.list.count, error));
    for (size_t i = 0; i < own->hits.count; i++) {
        size_t count = 0;
        const ws_mark *mark = ws_marks_of(&own->marks, own->hits.items[i].id, &count);
        for (; count; count--, mark++) {
            size_t artist = 0;
            WS_TRY(ws_labels_add(&own->tagged.artists, mark->name, &artist, error));
            if (artist == own->tagged.list.items[i].artist) {
                is_kept.items[mark - own->marks.list.items] = true;
                own->hits.items[i].probability = !mark->sings;
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < is_kept.count; i++) {
        own->marks.list.items[kept] = own->marks.list.items[i];
        kept += is_kept.items[i];
    }
    own->marks.list.count = kept;
    return 0;
}

/* Enrolled recordings count as tracks of the artist of their singer's name. */
[[nodiscard]] static int search_tags(finder *own, ws_error *error) {
    const ws_scorer *scorer = own->catalog->extractor.scorer;
    ws_tagged_tracks *tagged = &own->tagged;
    WS_TRY(ws_tagged_tracks_load(own->catalog, whole_act, tagged, error));
    const size_t track_count = tagged->list.count;
    for (size_t i = 0; i < own->enrolled.recordings.count; i++) {
        const ws_enrolled_recording *recording = &own->enrolled.recordings.items[i];
        ws_tagged_voice voice = {.voice = ws_profile_of(scorer, &recording->sum)};
        const char *mark = strstr(recording->singer, WS_VOICE_MARK);
        WS_FREED char *act = strndup(recording->singer, mark ? (size_t)(mark - recording->singer)
                                                             : strlen(recording->singer));
        WS_TRY(act ? ws_labels_add(&tagged->artists, act, &voice.artist, error)
                   : ws_fail_memory(error));
        WS_TRY(recording->sum.voice_s > 0 ? ws_array_push(&tagged->list, voice, error) : 0);
    }
    WS_FREED WS_ARRAY(ws_tag_doubt) doubts = {};
    WS_TRY(ws_array_append(&doubts, nullptr, tagged->list.count, error));
    WS_TRY(ws_check_tags(scorer, tagged->list.items, tagged->list.count,
                         tagged->artists.names.count, doubts.items, error));
    for (size_t i = 0; i < track_count; i++) {
        const ws_tag_doubt *doubt = &doubts.items[i];
        const ws_hit hit = {
            tagged->list.items[i].id, doubt->log_odds, ws_probability(scorer, doubt->log_odds),
            UINT64_MAX,
            doubt->likelier == SIZE_MAX ? nullptr : tagged->artists.names.items[doubt->likelier]};
        WS_TRY(ws_array_push(&own->hits, hit, error));
    }
    WS_TRY(ws_store_read_marks(own->catalog->store, nullptr, &own->marks, error));
    return apply_artist_marks(own, error);
}

[[nodiscard]] static int add_match(void *context, const ws_track_row *track, ws_error *error) {
    const finder *own = context;
    const ws_hit *hit = own->hit;
    ws_pool *pool = &own->matches->pool;
    WS_FREED ws_segments found = {};
    WS_TRY(ws_track_decode_segments(track->segments, track->segments_size, hit->voices, &found,
                                    error));
    const whosings_segment **segments = ws_pool_calloc(pool, found.count, sizeof *segments);
    for (size_t i = 0; segments && i < found.count; i++) {
        segments[i] = ws_pool_item(pool, whosings_segment, found.items[i].start_s,
                                   found.items[i].end_s, .probability = NAN);
    }
    return ws_results_add(own->matches,
                          ws_pool_item(pool, whosings_match, ws_pool_track(pool, track),
                                       hit->probability >= own->threshold, hit->score,
                                       hit->probability, ws_pool_text(pool, hit->singer),
                                       mark_of(own, hit->id), found.count, segments),
                          error);
}

[[nodiscard]] static int find(finder *own, ws_error *error) {
    const ws_search *search = own->search;
    ws_store *store = own->catalog->store;
    WS_TRY(ws_collection_count(own->catalog, &own->track_count, error));
    if (!own->track_count) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "%s has no tracks to search; add them with `whosings index`",
                       ws_store_path(store));
    }
    WS_TRY(search->name || search->like ? search_voices(own, error) : search_tags(own, error));
    ws_hit *hits = own->hits.items;
    size_t kept = 0;
    for (size_t i = 0; i < own->hits.count; i++) {
        hits[kept] = hits[i];
        kept += search->top || hits[i].probability >= own->threshold;
    }
    ws_hits_sort(hits, kept);
    for (size_t i = 0; i < kept && (!search->top || i < search->top); i++) {
        own->hit = &hits[i];
        WS_TRY(ws_store_track_with_id(store, hits[i].id, add_match, own, error));
    }
    return 0;
}

int ws_find(const ws_catalog *catalog, const ws_search *search, ws_results *matches,
            ws_error *error) {
    const bool is_for_voice = search->name || search->like;
    const double usual = is_for_voice ? WS_FIND_THRESHOLD : WS_TAG_THRESHOLD;
    WS_SCOPED(free_finder)
    finder own = {catalog, search, matches, .threshold = ws_threshold_or(search->threshold, usual)};
    WS_TRY(search->like ? ws_voice_of_recording(catalog, search->like, &own.voices, error) : 0);
    WS_TRY(is_for_voice ? 0 : ws_enrolled_load(&own.enrolled, catalog, error));
    WS_TRY(ws_store_begin_read(catalog->store, error));
    return ws_store_end(catalog->store, find(&own, error), error);
}

[[nodiscard]] static int put_marks(ws_store *store, ws_mark said, whosings_mark mark,
                                   const int64_t *ids, size_t count, ws_error *error) {
    for (size_t i = 0; i < count; i++) {
        said.track_id = ids[i];
        WS_TRY(mark ? ws_store_put_mark(store, &said, error)
                    : ws_store_remove_mark(store, ids[i], said.name, error));
    }
    return 0;
}

int ws_mark_tracks(ws_store *store, const char *name, whosings_mark mark, const int64_t *ids,
                   size_t count, double at_s, ws_error *error) {
    WS_TRY(ws_check_singer_name(name, error));
    for (size_t i = 0; i < count; i++) {
        WS_TRY(ws_store_track_with_id(store, ids[i], nullptr, nullptr, error));
    }
    if (!count) {
        return 0;
    }
    const ws_mark said = {.name = name, mark == WHOSINGS_SINGS, at_s};
    WS_TRY(ws_store_begin_write(store, error));
    return ws_store_end(store, put_marks(store, said, mark, ids, count, error), error);
}
