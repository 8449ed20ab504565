/* Each voice of a track is held against the enrolled singers, and against the voices that the
 * artist tags give. An enrolled name comes first, since a tag may be a band's. */
#include "catalog/track_singers.h"

#include "base/paths.h"
#include "catalog/collection.h"
#include "singer/act.h"
#include "singer/shortlist.h"
#include "singer/track_search.h"
#include "store/marks.h"

#include <math.h>

typedef struct {
    size_t first, count; /* among the known voices */
    bool is_enrolled;
} known_name;

typedef struct {
    const ws_catalog *catalog;
    double threshold;
    ws_results *results;
    int64_t track_count;
    ws_marks marks;
    ws_tagged_tracks tagged;    /* whose labels take in every name */
    WS_ARRAY(known_name) names; /* for those labels that may have a voice */
    ws_profiles voices;
    WS_ARRAY(size_t) owners; /* of those */
    WS_ARRAY(ws_sketch) sketches;
} namer;

static void free_namer(namer *own) {
    ws_marks_free(&own->marks);
    ws_tagged_tracks_free(&own->tagged);
    free(own->names.items);
    free(own->voices.items);
    free(own->owners.items);
    free(own->sketches.items);
}

/* Gives the voices that were added last to a name. */
[[nodiscard]] static int claim_voices(namer *own, size_t name, bool is_enrolled, ws_error *error) {
    const size_t first = own->owners.count;
    own->names.items[name] = (known_name){first, own->voices.count - first, is_enrolled};
    for (size_t i = first; i < own->voices.count; i++) {
        WS_TRY(ws_array_push(&own->owners, name, error));
        WS_TRY(ws_array_push(&own->sketches, ws_sketch_of(&own->voices.items[i]), error));
    }
    return 0;
}

static int by_artist(const void *a, const void *b) {
    const ws_tagged_voice *first = a;
    const ws_tagged_voice *second = b;
    return first->artist != second->artist ? (first->artist > second->artist ? 1 : -1)
                                           : (first->id > second->id) - (first->id < second->id);
}

[[nodiscard]] static int learn_artists(namer *own, ws_error *error) {
    const ws_tagged_voice *tracks = own->tagged.list.items;
    const size_t count = own->tagged.list.count;
    if (count) {
        qsort(own->tagged.list.items, count, sizeof *tracks, by_artist);
    }
    WS_FREED ws_profiles leads = {};
    for (size_t first = 0, end = 0; first < count; first = end) {
        const size_t artist = tracks[first].artist;
        for (leads.count = 0; end < count && tracks[end].artist == artist; end++) {
            WS_TRY(ws_array_push(&leads, tracks[end].voice, error));
        }
        if (!own->names.items[artist].is_enrolled) {
            WS_TRY(ws_act_voices(own->catalog->extractor.scorer, leads.items, leads.count,
                                 &own->voices, error));
            WS_TRY(claim_voices(own, artist, false, error));
        }
    }
    ws_array_free(&own->tagged.list);
    return 0;
}

[[nodiscard]] static int learn_voices(namer *own, const ws_singers *singers, ws_error *error) {
    ws_labels *labels = &own->tagged.artists;
    for (size_t i = 0, name = 0; i < singers->names.count; i++) {
        WS_TRY(ws_labels_add(labels, singers->names.items[i], &name, error));
        WS_TRY(ws_array_append(&own->names, nullptr, 1, error));
        WS_TRY(ws_array_push(&own->voices, singers->gallery->singers[i], error));
        WS_TRY(claim_voices(own, name, true, error));
    }
    WS_TRY(ws_tagged_tracks_load(own->catalog, ws_track_lead, &own->tagged, error));
    WS_TRY(ws_array_append(&own->names, nullptr, labels->names.count - own->names.count, error));
    return learn_artists(own, error);
}

typedef struct {
    size_t name; /* or SIZE_MAX */
    bool is_enrolled;
    double probability;
} guess;

static void consider(const namer *own, const ws_profile *voice, size_t known, size_t artist,
                     guess *best) {
    const ws_scorer *scorer = own->catalog->extractor.scorer;
    const size_t name = own->owners.items[known];
    const double evidence = ws_evidence(scorer, voice, &own->voices.items[known]);
    const guess next = {name, own->names.items[name].is_enrolled,
                        name == artist ? ws_tagged_probability(scorer, evidence)
                                       : ws_match_probability(scorer, evidence, own->track_count)};
    const bool is_better = next.is_enrolled != best->is_enrolled
                               ? next.is_enrolled
                               : next.probability > best->probability;
    *best = next.probability >= own->threshold && is_better ? next : *best;
}

static size_t name_of(const namer *own, const ws_profile *voice, size_t artist) {
    guess best = {.name = SIZE_MAX};
    const ws_shortlist near = ws_shortlist_for(voice, own->sketches.items, own->sketches.count);
    for (size_t i = 0; i < near.count; i++) {
        consider(own, voice, near.places[i], artist, &best);
    }
    for (size_t i = 0; artist < own->names.count && i < own->names.items[artist].count; i++) {
        consider(own, voice, own->names.items[artist].first + i, artist, &best);
    }
    return best.name;
}

typedef WS_ARRAY(size_t) name_list;

static void take_out(name_list *names, size_t name) {
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i] == name) {
            memmove(names->items + i, names->items + i + 1, (--names->count - i) * sizeof name);
        }
    }
}

[[nodiscard]] static int put_in(name_list *names, size_t name, ws_error *error) {
    for (size_t i = 0; i < names->count; i++) {
        name = names->items[i] == name ? SIZE_MAX : name;
    }
    return name == SIZE_MAX ? 0 : ws_array_push(names, name, error);
}

[[nodiscard]] static int find_singers(namer *own, const ws_track_row *row, name_list *names,
                                      ws_error *error) {
    ws_labels *labels = &own->tagged.artists;
    ws_track_voices voices;
    size_t artist = SIZE_MAX;
    WS_TRY(ws_collection_voices(own->catalog, row, &voices, error));
    WS_TRY(row->artist ? ws_labels_add(labels, row->artist, &artist, error) : 0);
    for (size_t v = 0; v < voices.count; v++) {
        const ws_profile voice =
            v ? voices.items[v] : ws_track_lead(own->catalog->extractor.scorer, &voices);
        WS_TRY(put_in(names, name_of(own, &voice, artist), error));
    }
    size_t count = 0;
    for (const ws_mark *mark = ws_marks_of(&own->marks, row->id, &count); count; count--, mark++) {
        size_t name = 0;
        WS_TRY(ws_labels_add(labels, mark->name, &name, error));
        WS_TRY(put_in(names, name, error));
        take_out(names, mark->sings ? SIZE_MAX : name);
    }
    return 0;
}

[[nodiscard]] static int add_track(void *context, const ws_track_row *row, ws_error *error) {
    namer *own = context;
    ws_pool *pool = &own->results->pool;
    WS_FREED name_list names = {};
    WS_TRY(ws_check_cancel(own->catalog->cancel, error));
    WS_TRY(find_singers(own, row, &names, error));
    whosings_track *track = ws_pool_track(pool, row);
    const char **singers = (const char **)ws_pool_calloc(pool, names.count, sizeof *singers);
    if (track && singers) {
        for (size_t i = 0; i < names.count; i++) {
            singers[i] = ws_pool_text(pool, own->tagged.artists.names.items[names.items[i]]);
        }
        track->singer_count = names.count;
        track->singers = singers;
    }
    return ws_results_add(own->results, track, error);
}

[[nodiscard]] static int list(namer *own, const ws_singers *singers, const char *const *paths,
                              size_t path_count, ws_error *error) {
    ws_store *store = own->catalog->store;
    WS_TRY(ws_collection_count(own->catalog, &own->track_count, error));
    WS_TRY(ws_store_read_marks(store, nullptr, &own->marks, error));
    WS_TRY(learn_voices(own, singers, error));
    for (size_t i = 0; i < WS_MAX(path_count, 1); i++) {
        WS_FREED char *root = ws_path_resolved(path_count ? paths[i] : "/");
        WS_TRY(root ? ws_store_each_track(store, root, add_track, own, error)
                    : ws_fail_memory(error));
    }
    return 0;
}

int ws_list_tracks(const ws_catalog *catalog, const ws_singers *singers, const char *const *paths,
                   size_t path_count, double threshold, ws_results *tracks, ws_error *error) {
    WS_SCOPED(free_namer)
    namer own = {catalog, ws_threshold_or(threshold, WS_FIND_THRESHOLD), .results = tracks};
    WS_TRY(ws_store_begin_read(catalog->store, error));
    return ws_store_end(catalog->store, list(&own, singers, paths, path_count, error), error);
}
