/* Dynamic time warping of a query against every place in a tune at once, in an unknown key.
 *
 * The query is read from its last frame to its first. Each path carries its own estimate of the
 * key and corrects it as it goes (after Stasiak, "Follow that tune", 2014), so one pass covers
 * every transposition and a singer's drift. */
#ifndef WS_KERNELS_WARP_KERNELS_H
#define WS_KERNELS_WARP_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>
#include <stdint.h>

constexpr int WS_WARP_SEMITONE =
    64; /* the unit of pitches and keys; costs are in units four times larger */
constexpr int WS_WARP_BLOCK = 16;
constexpr int WS_WARP_BARRIER = 30000; /* no path may cost this much */

/* One frame of the query. */
typedef struct {
    int16_t pitch;
    int16_t follow;      /* the share of a miss that corrects the key, over 32768 */
    int16_t free_miss;   /* this much of a miss costs nothing */
    int16_t max_miss;    /* a miss costs no more than one of this size */
    int16_t stay_cost;   /* for not moving in the tune */
    int16_t skip_cost;   /* for moving two frames */
    int16_t attack_cost; /* for meeting a frame whose lowest bit is not that of `pitch` */
} ws_warp_row;

typedef struct {
    /* `tune` has block_count * WS_WARP_BLOCK frames, and `cost` and `key` have two more. They come
     * in with the state of a path that ends just before each frame, and leave with that of the best
     * path that starts there. */
    void (*warp)(const ws_warp_row *rows, size_t row_count, const int16_t *tune, size_t block_count,
                 int16_t *cost, int16_t *key);
} ws_warp_kernels;

WS_DECLARE_KERNELS(warp)

#endif
