/* Ranks indexed tracks by how likely they are to have a voice. */
#ifndef WS_SINGER_TRACK_SEARCH_H
#define WS_SINGER_TRACK_SEARCH_H

#include "singer/track.h"

typedef struct {
    int64_t id;
    double score;
    double probability;
    uint64_t voices;    /* a bit for each of the track's that counted */
    const char *singer; /* for a wrong tag: who is likelier, or null */
} ws_hit;

/* That a track of a collection of this size has the voice. */
double ws_match_probability(const ws_scorer *scorer, double evidence, int64_t track_count);

/* The same for a track whose artist tag is the singer's name. It starts at even odds, as a band's
 * track may be sung by another of its singers. */
static inline double ws_tagged_probability(const ws_scorer *scorer, double evidence) {
    return ws_probability(scorer, evidence);
}

/* Best first. */
void ws_hits_sort(ws_hit *hits, size_t count);

typedef struct {
    const ws_scorer *scorer;
    const ws_profile *voice;
    int64_t track_count; /* in the collection */
    int (*load_track)(void *context, int64_t id, ws_track_voices *voices, ws_error *error);
    void *context;
} ws_track_query;

/* Call this for every track, and then ws_hits_refine for all of them. */
ws_hit ws_track_hit(const ws_track_query *query, int64_t id, const ws_track_voices *voices);
/* Reorders the hits. */
[[nodiscard]] int ws_hits_refine(const ws_track_query *query, ws_hit *hits, size_t count,
                                 ws_error *error);

#endif
