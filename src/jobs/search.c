#include "jobs/search.h"

#include "singer/credits.h"
#include "singer/tag_check.h"

#include <string.h>

void ws_hits_free(ws_hits *hits) {
    ws_array_free(&hits->list);
    ws_labels_free(&hits->artists);
}

typedef struct {
    const ws_collection *collection;
    ws_hits *hits;
    ws_track_query query;
    ws_track_voices *loaded;
    WS_ARRAY(ws_tagged_voice) tagged;
} search;

[[nodiscard]] static int score_track(void *context, const ws_track_row *track, ws_error *error) {
    const search *own = context;
    ws_track_voices voices;
    WS_TRY(ws_collection_voices(own->collection, track, &voices, error));
    return ws_array_push(&own->hits->list, ws_track_hit(&own->query, track->id, &voices), error);
}

[[nodiscard]] static int decode_track(void *context, const ws_track_row *track, ws_error *error) {
    const search *own = context;
    return ws_collection_voices(own->collection, track, own->loaded, error);
}

[[nodiscard]] static int load_track(void *context, int64_t id, ws_track_voices *voices,
                                    ws_error *error) {
    search *own = context;
    own->loaded = voices;
    return ws_store_track_with_id(own->collection->store, id, decode_track, own, error);
}

int ws_search_voice(const ws_collection *collection, const ws_profile *voice, int64_t track_count,
                    ws_hits *hits, ws_error *error) {
    search own = {collection, hits,
                  .query = {collection->scorer, voice, track_count, load_track, &own}};
    WS_TRY(ws_store_each_track_voices(collection->store, collection->weights_id, score_track, &own,
                                      error));
    return ws_hits_refine(&own.query, hits->list.items, hits->list.count, error);
}

[[nodiscard]] static int add_tagged(search *own, const char *artist, const ws_profile *voice,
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
    const ws_profile whole = ws_track_act(&voices);
    WS_TRY(add_tagged(own, track->artist, &whole, error));
    return ws_array_push(&own->hits->list, ((ws_hit){track->id, .voices = UINT64_MAX}), error);
}

[[nodiscard]] static int gather(search *own, const ws_enrolled *enrolled, ws_error *error) {
    WS_TRY(ws_store_each_track(own->collection->store, take_track, own, error));
    for (size_t i = 0; i < enrolled->recordings.count; i++) {
        const ws_enrolled_recording *recording = &enrolled->recordings.items[i];
        const ws_profile voice = ws_profile_of(own->collection->scorer, &recording->sum);
        WS_TRY(recording->sum.voice_s > 0 ? add_tagged(own, recording->singer, &voice, error) : 0);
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
        hit->probability = ws_probability(own->collection->scorer, doubts[i].log_odds);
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
