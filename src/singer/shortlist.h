/* The few voices among many that are worth comparing with one. Each is reduced to the signs of its
 * 512 numbers, and the share that differ estimates the angle between two (Charikar, 2002). */
#ifndef WS_SINGER_SHORTLIST_H
#define WS_SINGER_SHORTLIST_H

#include "singer/scorer.h"

constexpr size_t WS_SHORTLIST_SIZE = 24;

typedef struct {
    uint64_t words[WS_EMBEDDING_SIZE / 64];
} ws_sketch;

ws_sketch ws_sketch_of(const ws_profile *voice);

typedef struct {
    size_t count;
    size_t places[WS_SHORTLIST_SIZE];
} ws_shortlist;

ws_shortlist ws_shortlist_for(const ws_profile *voice, const ws_sketch *sketches, size_t count);

#endif
