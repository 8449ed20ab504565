#include "check.h"
#include "kernels/warp_kernels.h"

#include <string.h>

constexpr int ROW_COUNT = 20;
constexpr int BLOCK_COUNT = 5;
constexpr int FRAME_COUNT = BLOCK_COUNT * WS_WARP_BLOCK;
constexpr int START = 31;
constexpr int KEY = 3 * WS_WARP_SEMITONE;

typedef struct {
    int16_t cost[FRAME_COUNT + 2];
    int16_t key[FRAME_COUNT + 2];
} paths;

static paths run(ws_isa isa, const ws_warp_row *rows, const int16_t *tune) {
    paths result = {.cost = {[FRAME_COUNT] = WS_WARP_BARRIER, WS_WARP_BARRIER}};
    for (size_t j = 0; j < FRAME_COUNT; j++) {
        result.key[j + 1] = (int16_t)(rows[ROW_COUNT - 1].pitch - tune[j]);
    }
    ws_warp_kernels_for(isa)->warp(rows, ROW_COUNT, tune, BLOCK_COUNT, result.cost, result.key);
    return result;
}

/* The query is a stretch of the tune in another key, so one path costs nothing. */
void check_warp(ws_isa isa) {
    float pitches[FRAME_COUNT];
    int16_t tune[FRAME_COUNT];
    ws_warp_row rows[ROW_COUNT];
    fill_random(pitches, FRAME_COUNT, 40, 90);
    for (size_t j = 0; j < FRAME_COUNT; j++) {
        tune[j] = (int16_t)(pitches[j] * WS_WARP_SEMITONE);
    }
    for (size_t i = 0; i < ROW_COUNT; i++) {
        rows[i] = (ws_warp_row){.pitch = (int16_t)(tune[START + i] + KEY),
                                .follow = 3000,
                                .free_miss = 9,
                                .max_miss = 200,
                                .stay_cost = 11,
                                .skip_cost = 13,
                                .attack_cost = 5};
    }
    const paths actual = run(isa, rows, tune);
    const paths expected = run(WS_ISA_PLAIN, rows, tune);
    expect_true("warp", memcmp(&actual, &expected, sizeof actual) == 0);
    expect_true("warp", actual.key[START] == KEY);
    for (size_t j = 0; j < FRAME_COUNT; j++) {
        expect_true("warp", (actual.cost[j] == 0) == (j == START));
    }
}
