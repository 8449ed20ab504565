#include "singer/shortlist.h"

#include <stdcountof.h>

ws_sketch ws_sketch_of(const ws_profile *voice) {
    ws_sketch sketch = {};
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        sketch.words[i / 64] |= (uint64_t)(voice->centred.values[i] > 0) << i % 64;
    }
    return sketch;
}

/* Counts in bytes side by side, since plain x86-64 has no instruction for it. */
static unsigned distance(const ws_sketch *a, const ws_sketch *b) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < countof(a->words); i++) {
        uint64_t bits = a->words[i] ^ b->words[i];
        bits -= bits >> 1 & 0x5555555555555555;
        bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
        bytes += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    }
    const uint64_t pairs = (bytes & 0x00ff00ff00ff00ff) + (bytes >> 8 & 0x00ff00ff00ff00ff);
    return (unsigned)(pairs * 0x0001000100010001 >> 48);
}

ws_shortlist ws_shortlist_for(const ws_profile *voice, const ws_sketch *sketches, size_t count) {
    const ws_sketch own = ws_sketch_of(voice);
    ws_shortlist list = {};
    unsigned distances[WS_SHORTLIST_SIZE] = {};
    for (size_t i = 0; i < count; i++) {
        const unsigned next = distance(&own, &sketches[i]);
        if (list.count == WS_SHORTLIST_SIZE && next >= distances[list.count - 1]) {
            continue;
        }
        list.count += list.count < WS_SHORTLIST_SIZE;
        size_t place = list.count - 1;
        for (; place && distances[place - 1] > next; place--) {
            distances[place] = distances[place - 1];
            list.places[place] = list.places[place - 1];
        }
        distances[place] = next;
        list.places[place] = i;
    }
    return list;
}
