#include "kernels/warp_kernels.h"

static inline int16_t lesser(int16_t a, int16_t b) {
    return (int16_t)(a < b ? a : b);
}

/* A frame reads only itself and later frames, so the row is updated in place. */
static inline void advance(ws_warp_row row, const int16_t *restrict tune, size_t frame_count,
                           int16_t *restrict cost, int16_t *restrict key) {
    for (size_t j = 0; j < frame_count; j++) {
        const int16_t stay = (int16_t)(cost[j] + row.stay_cost);
        const int16_t step = cost[j + 1];
        const int16_t skip = (int16_t)(cost[j + 2] + row.skip_cost);
        const int16_t stay_key = key[j];
        const int16_t step_key = key[j + 1];
        const int16_t skip_key = key[j + 2];
        const int16_t near = lesser(stay, step);
        const int16_t near_key = (int16_t)(stay < step ? stay_key : step_key);
        const int16_t path_key = (int16_t)(skip < near ? skip_key : near_key);
        const int16_t miss = (int16_t)(row.pitch - tune[j] - path_key);
        const int16_t size = lesser((int16_t)__builtin_abs(miss), row.max_miss);
        const int16_t excess = (int16_t)(size - lesser(size, row.free_miss));
        const int16_t attack = (int16_t)(((row.pitch ^ tune[j]) & 1) * row.attack_cost);
        cost[j] = (int16_t)(lesser(skip, near) + (excess >> 2) + attack);
        key[j] = (int16_t)(path_key + (int16_t)((((miss * row.follow) >> 14) + 1) >> 1));
    }
}

static void warp(const ws_warp_row *rows, size_t row_count, const int16_t *tune, size_t block_count,
                 int16_t *cost, int16_t *key) {
    for (size_t i = row_count; i-- > 0;) {
        advance(rows[i], tune, block_count * WS_WARP_BLOCK, cost, key);
    }
}

WS_DEFINE_KERNELS(warp) = {.warp = warp};
