/* What the commands on the indexed collection share. */
#ifndef WS_JOBS_COLLECTION_H
#define WS_JOBS_COLLECTION_H

#include "jobs/job.h"
#include "singer/track.h"
#include "store/tracks.h"

/* Stays where it is. */
typedef struct {
    ws_job *job;
    ws_store *store;
    ws_catalog catalog;
    const ws_scorer *scorer;
    const char *weights_id;
} ws_collection;

[[nodiscard]] int ws_collection_open(ws_collection *collection, ws_job *job, ws_error *error);

/* Counts the tracks that these weights can search, and warns of any that they cannot. */
[[nodiscard]] int ws_collection_count(const ws_collection *collection, int64_t *count,
                                      ws_error *error);

[[nodiscard]] int ws_collection_voices(const ws_collection *collection, const ws_track_row *track,
                                       ws_track_voices *voices, ws_error *error);

/* A path as the index keeps it: absolute, with links resolved. For the caller to free, or null. */
[[nodiscard]] char *ws_track_path(const char *given);
/* False for a file that only cannot be reached, as for lack of permission. */
bool ws_file_is_gone(const char *path);

/* Drops the tracks, under the job's arguments or anywhere if it has none, whose files are gone. It
 * drops none if a whole folder is missing or empty, unless forced. */
[[nodiscard]] int ws_collection_prune(const ws_collection *collection, ws_error *error);

#endif
