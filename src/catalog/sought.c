#include "catalog/sought.h"

#include "catalog/collection.h"

#include <math.h>

typedef struct {
    const ws_catalog *catalog;
    const ws_marks *marks;
    ws_profiles *voices;
    ws_track_ids *tagged;
    ws_profiles leads;
    const ws_mark *mark; /* whose track is coming */
} gathering;

static void free_gathering(gathering *own) {
    free(own->leads.items);
}

[[nodiscard]] static int take_tagged(void *context, const ws_track_row *track, ws_error *error) {
    gathering *own = context;
    WS_TRY(ws_array_push(own->tagged, track->id, error));
    size_t mark_count = 0;
    (void)ws_marks_of(own->marks, track->id, &mark_count);
    ws_track_voices voices;
    WS_TRY(ws_collection_act_voices(own->catalog, &(ws_labels){}, track, &voices, error));
    return voices.count && !mark_count
               ? ws_array_push(&own->leads, ws_track_lead(own->catalog->extractor.scorer, &voices),
                               error)
               : 0;
}

[[nodiscard]] static int take_tags(gathering *own, const char *name, ws_error *error) {
    WS_TRY(ws_act_voices(own->catalog->extractor.scorer, own->leads.items, own->leads.count,
                         own->voices, error));
    if (own->voices->count || !own->leads.count) {
        return 0;
    }
    ws_say(&own->catalog->observer, WHOSINGS_WARNING,
           "the tracks tagged \"%s\" have no voice in common, so the search is for their blend",
           name);
    return ws_array_push(own->voices, ws_profiles_pool(own->leads.items, own->leads.count), error);
}

/* A bit for the voice that sings at this time, or 0. A start that was printed is rounded. */
[[nodiscard]] static int voice_at(const ws_track_row *track, size_t voice_count, double at_s,
                                  uint64_t *bit, ws_error *error) {
    for (size_t v = 0; v < voice_count; v++) {
        WS_FREED ws_segments segments = {};
        WS_TRY(ws_track_decode_segments(track->segments, track->segments_size, (uint64_t)1 << v,
                                        &segments, error));
        for (size_t i = 0; i < segments.count; i++) {
            const double inside_s = at_s + WS_VOICE_HOP_S / 2;
            if (inside_s >= segments.items[i].start_s && inside_s < segments.items[i].end_s) {
                *bit = (uint64_t)1 << v;
            }
        }
    }
    return 0;
}

/* The marked voice joins the nearest of those that are sought. */
[[nodiscard]] static int take_confirmed(void *context, const ws_track_row *track, ws_error *error) {
    const gathering *own = context;
    const ws_scorer *scorer = own->catalog->extractor.scorer;
    ws_track_voices voices;
    uint64_t meant = 0;
    WS_TRY(ws_collection_voices(own->catalog, track, &voices, error));
    WS_TRY(voice_at(track, voices.count, own->mark->at_s, &meant, error));
    if (meant) {
        voices.items[0] = ws_track_pool(&voices, meant);
        voices.count = 1;
    }
    if (!voices.count || !own->voices->count) {
        return voices.count ? ws_array_push(own->voices, ws_track_lead(scorer, &voices), error) : 0;
    }
    ws_profile *nearest = own->voices->items;
    double most = -INFINITY;
    for (size_t i = 0; i < own->voices->count; i++) {
        uint64_t bits = 0;
        const double evidence = ws_track_evidence(scorer, &voices, &own->voices->items[i], &bits);
        if (evidence > most) {
            most = evidence;
            nearest = &own->voices->items[i];
            meant = bits;
        }
    }
    *nearest = ws_profiles_pool((ws_profile[]){*nearest, ws_track_pool(&voices, meant)}, 2);
    return 0;
}

int ws_voices_of_name(const ws_catalog *catalog, const ws_singers *singers, const char *name,
                      const ws_marks *marks, ws_profiles *voices, ws_track_ids *tagged,
                      ws_error *error) {
    WS_SCOPED(free_gathering) gathering own = {catalog, marks, voices, .tagged = tagged};
    WS_TRY(ws_store_tracks_by(catalog->store, name, take_tagged, &own, error));
    if (singers) {
        size_t singer = 0;
        WS_TRY(ws_singers_find(singers, name, &singer, error));
        WS_TRY(ws_array_push(voices, singers->gallery->singers[singer], error));
    } else {
        WS_TRY(take_tags(&own, name, error));
    }
    for (size_t i = 0; i < marks->list.count; i++) {
        own.mark = &marks->list.items[i];
        if (own.mark->sings) {
            WS_TRY(ws_store_track_with_id(catalog->store, own.mark->track_id, take_confirmed, &own,
                                          error));
        }
    }
    return voices->count
               ? 0
               : ws_fail(
                     error, WHOSINGS_ERROR_DATABASE,
                     "there is no singer \"%s\" in %s, and no sung track with that artist alone",
                     name, ws_store_path(catalog->store));
}

int ws_voice_of_recording(const ws_catalog *catalog, const ws_input *input, ws_profiles *voices,
                          ws_error *error) {
    WS_SCOPED(ws_extraction_free) ws_extraction heard = {};
    ws_error warning;
    WS_TRY(ws_extract(&catalog->extractor, input, &heard, &warning, error));
    if (*warning.message) {
        ws_say(&catalog->observer, WHOSINGS_WARNING, "%s", warning.message);
    }
    if (!heard.cells.count) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no voice to look for", input->name);
    }
    WS_TRY(ws_array_append(voices, nullptr, 1, error));
    return ws_cells_lead(catalog->extractor.scorer, heard.cells.items, heard.cells.count,
                         &voices->items[voices->count - 1], error);
}
