#include "catalog/collection.h"

#include "singer/credits.h"
#include "store/sql.h"

int ws_collection_count(const ws_catalog *catalog, int64_t *count, ws_error *error) {
    int64_t stale = 0;
    WS_TRY(ws_store_count_tracks(catalog->store, catalog->extractor.id.text, count, &stale, error));
    if (stale) {
        ws_say(&catalog->observer, WHOSINGS_WARNING,
               "%lld of the tracks %s indexed with other weights, and cannot be searched until "
               "`whosings index` renews them",
               (long long)stale, stale == 1 ? "was" : "were");
    }
    return 0;
}

[[nodiscard]] static int add_artist(void *artists, const ws_track_row *track, ws_error *error) {
    return ws_labels_add(artists, track->artist, &(size_t){}, error);
}

int ws_collection_artists(const ws_catalog *catalog, ws_labels *artists, ws_error *error) {
    return ws_store_each_artist(catalog->store, add_artist, artists, error);
}

int ws_collection_voices(const ws_catalog *catalog, const ws_track_row *track,
                         ws_track_voices *voices, ws_error *error) {
    voices->count = 0;
    const bool is_stale =
        track->weights_id && strcmp(track->weights_id, catalog->extractor.id.text) != 0;
    return is_stale || !track->voices_size ||
                   ws_track_decode_voices(catalog->extractor.scorer, track->voices,
                                          track->voices_size, voices)
               ? 0
               : ws_store_fail_damaged(catalog->store, error, "a track's voices cannot be read");
}

int ws_collection_act_voices(const ws_catalog *catalog, const ws_labels *artists,
                             const ws_track_row *track, ws_track_voices *voices, ws_error *error) {
    ws_credit credit = WS_CREDIT_NOBODY;
    WS_TRY(ws_credit_read(artists, track->artist, track->title, &credit, error));
    voices->count = 0;
    return credit == WS_CREDIT_ONE_ACT && !(track->flags & WS_TRACK_NAMES_COMPILATION)
               ? ws_collection_voices(catalog, track, voices, error)
               : 0;
}

typedef struct {
    const ws_catalog *catalog;
    ws_voice_choice *choose;
    ws_tagged_tracks *tracks;
} loader;

[[nodiscard]] static int take_track(void *context, const ws_track_row *row, ws_error *error) {
    const loader *own = context;
    ws_track_voices voices;
    WS_TRY(ws_collection_act_voices(own->catalog, &own->tracks->artists, row, &voices, error));
    if (!voices.count) {
        return 0;
    }
    ws_tagged_voice track = {own->choose(own->catalog->extractor.scorer, &voices), .id = row->id};
    WS_TRY(ws_labels_add(&own->tracks->artists, row->artist, &track.artist, error));
    return ws_array_push(&own->tracks->list, track, error);
}

int ws_tagged_tracks_load(const ws_catalog *catalog, ws_voice_choice *choose,
                          ws_tagged_tracks *tracks, ws_error *error) {
    WS_TRY(ws_collection_artists(catalog, &tracks->artists, error));
    return ws_store_each_track(catalog->store, nullptr, take_track,
                               &(loader){catalog, choose, tracks}, error);
}

void ws_tagged_tracks_free(ws_tagged_tracks *tracks) {
    ws_labels_free(&tracks->artists);
    ws_array_free(&tracks->list);
}
