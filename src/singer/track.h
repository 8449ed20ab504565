/* What the index keeps of a track, as bytes that are the same on every machine.
 *
 * `voices` has, for each voice, largest first: its length in 20 ms frames (32 bits, little-endian),
 * its three qualities in 255ths (a byte each), then 512 signed bytes for its profile's direction.
 * `segments` has, for each stretch of one voice: its first and last frame (32 bits each), then the
 * voice's number (one byte). */
#ifndef WS_SINGER_TRACK_H
#define WS_SINGER_TRACK_H

#include "singer/voices.h"

constexpr int WS_TRACK_MAX_VOICES = 8;

/* Appends to both. */
[[nodiscard]] int ws_track_encode(const ws_scorer *scorer, const ws_voice_cell *cells,
                                  size_t cell_count, ws_bytes *voices, ws_bytes *segments,
                                  ws_error *error);

typedef struct {
    size_t count;
    ws_profile items[WS_TRACK_MAX_VOICES];
} ws_track_voices;

/* False if the bytes are not a track's voices. */
[[nodiscard]] bool ws_track_decode_voices(const ws_scorer *scorer, const void *bytes, size_t size,
                                          ws_track_voices *voices);
/* Appends the stretches of the voices whose bits are set in `wanted`, joined where they touch. */
[[nodiscard]] int ws_track_decode_segments(const void *bytes, size_t size, uint64_t wanted,
                                           ws_segments *segments, ws_error *error);

/* The voices whose bits are set, weighted by their time. */
ws_profile ws_track_pool(const ws_track_voices *voices, uint64_t bits);

/* The best evidence that `singer` is one of the voices or several of them taken
 * together. `matching` takes a bit for each voice that counted. */
double ws_track_evidence(const ws_scorer *scorer, const ws_track_voices *voices,
                         const ws_profile *singer, uint64_t *matching);

/* Whoever sings most: the largest voice, with those that may be the same. */
ws_profile ws_track_lead(const ws_scorer *scorer, const ws_track_voices *voices);
/* Every voice together: what an artist tag speaks of. */
ws_profile ws_track_act(const ws_track_voices *voices);
/* The lead of a recording that is not indexed. It has at least one cell. */
[[nodiscard]] int ws_cells_lead(const ws_scorer *scorer, const ws_voice_cell *cells,
                                size_t cell_count, ws_profile *lead, ws_error *error);

#endif
