/* The searches of `find`. They run inside a read of the database. */
#ifndef WS_JOBS_SEARCH_H
#define WS_JOBS_SEARCH_H

#include "base/labels.h"
#include "jobs/collection.h"
#include "singer/track_search.h"

/* Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_hit) list; /* for every track that has a voice, in any order */
    ws_labels artists;
} ws_hits;

void ws_hits_free(ws_hits *hits);

/* The probability allows for `track_count`. */
[[nodiscard]] int ws_search_voice(const ws_collection *collection, const ws_profile *voice,
                                  int64_t track_count, ws_hits *hits, ws_error *error);

/* The probability is that the artist tag is wrong. Enrolled singers count as tracks of the artist
 * of their name. */
[[nodiscard]] int ws_search_mistagged(const ws_collection *collection, const ws_enrolled *enrolled,
                                      ws_hits *hits, ws_error *error);

#endif
