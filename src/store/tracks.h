/* The indexed collection in the database. */
#ifndef WS_STORE_TRACKS_H
#define WS_STORE_TRACKS_H

#include "store/store.h"

#include <stddef.h>
#include <stdint.h>

/* In a callback, what it points to lasts until that returns. */
typedef struct {
    int64_t id;
    const char *path;
    int64_t size, modified_ns;
    const char *fingerprint;
    const char *weights_id;
    const char *artist, *title; /* or null */
    double duration_s, voice_s;
    const void *segments, *voices; /* see singer/track.h */
    size_t segments_size, voices_size;
} ws_track_row;

typedef int ws_track_visit(void *context, const ws_track_row *track, ws_error *error);

[[nodiscard]] int ws_store_each_track(ws_store *store, ws_track_visit *visit, void *context,
                                      ws_error *error);
[[nodiscard]] int ws_store_track_with_id(ws_store *store, int64_t id, ws_track_visit *visit,
                                         void *context, ws_error *error);
[[nodiscard]] int ws_store_track_at(ws_store *store, const char *path, ws_track_visit *visit,
                                    void *context, ws_error *error);
/* Only the first few, so that many copies of one file do not take time in their square. */
[[nodiscard]] int ws_store_tracks_like(ws_store *store, const char *fingerprint,
                                       ws_track_visit *visit, void *context, ws_error *error);

/* The fast scan for a search: only `id` and `voices` are set, of the tracks that have a voice by
 * these weights. */
[[nodiscard]] int ws_store_each_track_voices(ws_store *store, const char *weights_id,
                                             ws_track_visit *visit, void *context, ws_error *error);

/* How many tracks were indexed with these weights, and with others. */
[[nodiscard]] int ws_store_count_tracks(ws_store *store, const char *weights_id, int64_t *current,
                                        int64_t *stale, ws_error *error);

/* Inside a write. Putting replaces any track at that path. */
[[nodiscard]] int ws_store_put_track(ws_store *store, const ws_track_row *track, ws_error *error);
[[nodiscard]] int ws_store_remove_track(ws_store *store, const char *path, ws_error *error);

#endif
