/* The indexed collection in the database. */
#ifndef WS_STORE_TRACKS_H
#define WS_STORE_TRACKS_H

#include "store/store.h"

#include <stddef.h>
#include <stdint.h>

enum {
    WS_TRACK_HAS_GIVEN_ARTIST = 1, /* from a manifest, and not from a tag */
    WS_TRACK_HAS_GIVEN_TITLE = 2,
    WS_TRACK_NAMES_COMPILATION = 4, /* its artist is a compilation's */
};

/* format-2.sql describes the fields. In a callback, what it points to lasts until that returns. */
typedef struct {
    int64_t id;
    const char *path;
    int number;
    double start_s, end_s;
    int64_t size, modified_ns, inode;
    const char *stamp;
    const char *fingerprint;
    const char *weights_id;
    const char *artist, *title; /* or null */
    unsigned flags;
    double duration_s, voice_s;
    const void *segments, *voices; /* see singer/track.h */
    size_t segments_size, voices_size;
} ws_track_row;

typedef int ws_track_visit(void *context, const ws_track_row *track, ws_error *error);

/* The tracks at a path or in that folder, or with null all, in order of path and number. */
[[nodiscard]] int ws_store_each_track(ws_store *store, const char *root, ws_track_visit *visit,
                                      void *context, ws_error *error);
/* Fails with INPUT if there is none. `visit` may be null. */
[[nodiscard]] int ws_store_track_with_id(ws_store *store, int64_t id, ws_track_visit *visit,
                                         void *context, ws_error *error);
[[nodiscard]] int ws_store_tracks_at(ws_store *store, const char *path, ws_track_visit *visit,
                                     void *context, ws_error *error);
/* Only those of the first few files, so that many copies of one do not take time in their square.
 */
[[nodiscard]] int ws_store_tracks_like(ws_store *store, const char *fingerprint,
                                       ws_track_visit *visit, void *context, ws_error *error);
/* Those whose artist is this name, in any spelling. */
[[nodiscard]] int ws_store_tracks_by(ws_store *store, const char *artist, ws_track_visit *visit,
                                     void *context, ws_error *error);

/* The fast scan for a search: only `id` and `voices` are set, of the tracks that have a voice by
 * these weights. */
[[nodiscard]] int ws_store_each_track_voices(ws_store *store, const char *weights_id,
                                             ws_track_visit *visit, void *context, ws_error *error);
/* Each spelling of an artist, once. Only `artist` is set. */
[[nodiscard]] int ws_store_each_artist(ws_store *store, ws_track_visit *visit, void *context,
                                       ws_error *error);

/* How many tracks were indexed with these weights, and with others. */
[[nodiscard]] int ws_store_count_tracks(ws_store *store, const char *weights_id, int64_t *current,
                                        int64_t *stale, ws_error *error);

/* Inside a write. A track that replaces one of that path and number keeps its id. */
[[nodiscard]] int ws_store_put_track(ws_store *store, ws_track_row *track, ws_error *error);
[[nodiscard]] int ws_store_move_tracks(ws_store *store, const char *from, const char *to,
                                       size_t *count, ws_error *error);
/* Removes the tracks at a path, but for any that have this stamp, which may be null. */
[[nodiscard]] int ws_store_remove_tracks(ws_store *store, const char *path, const char *kept_stamp,
                                         ws_error *error);

#endif
