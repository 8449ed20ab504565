/* What the work on the indexed collection shares. The catalog has its extractor. */
#ifndef WS_CATALOG_COLLECTION_H
#define WS_CATALOG_COLLECTION_H

#include "base/labels.h"
#include "catalog/catalog.h"
#include "singer/tag_check.h"
#include "singer/track.h"
#include "store/tracks.h"

/* Counts the tracks that these weights can search, and warns of any that they cannot. */
[[nodiscard]] int ws_collection_count(const ws_catalog *catalog, int64_t *count, ws_error *error);
/* Adds every artist tag. */
[[nodiscard]] int ws_collection_artists(const ws_catalog *catalog, ws_labels *artists,
                                        ws_error *error);

/* There are none if the track has no voice, or was indexed with other weights. */
[[nodiscard]] int ws_collection_voices(const ws_catalog *catalog, const ws_track_row *track,
                                       ws_track_voices *voices, ws_error *error);
/* The same, but also none unless the tags credit one act alone. */
[[nodiscard]] int ws_collection_act_voices(const ws_catalog *catalog, const ws_labels *artists,
                                           const ws_track_row *track, ws_track_voices *voices,
                                           ws_error *error);

/* The tracks that have a voice and credit one act. Starts zeroed. */
typedef struct {
    ws_labels artists;
    WS_ARRAY(ws_tagged_voice) list;
} ws_tagged_tracks;

typedef ws_profile ws_voice_choice(const ws_scorer *scorer, const ws_track_voices *voices);

/* Free them also after a failure. */
[[nodiscard]] int ws_tagged_tracks_load(const ws_catalog *catalog, ws_voice_choice *choose,
                                        ws_tagged_tracks *tracks, ws_error *error);
void ws_tagged_tracks_free(ws_tagged_tracks *tracks);

#endif
