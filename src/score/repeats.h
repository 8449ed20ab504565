/* The order in which bars are played: repeats, numbered endings, da capo, dal segno and coda. */
#ifndef WS_SCORE_REPEATS_H
#define WS_SCORE_REPEATS_H

#include "base/array.h"

#include <stdint.h>

constexpr int WS_MAX_BARS = 20000;
constexpr int WS_MAX_PASSES = 30;

typedef struct {
    bool opens_repeat;
    int repeat_times; /* that the passage is played, if a repeat closes here; or 0 */
    uint32_t ending;  /* if a bracket opens here, a bit for each of its numbers, from bit 1 */
    bool closes_ending;
    bool is_segno, is_coda;
    bool goes_da_capo, goes_dal_segno, goes_to_coda, is_fine;
} ws_bar_signs;

typedef WS_ARRAY(size_t) ws_bar_order;

/* Appends the index of each bar as it is played. After a da capo or dal segno, repeats are not
 * taken. `name` is for messages. */
[[nodiscard]] int ws_unfold_repeats(const ws_bar_signs *signs, size_t count, const char *name,
                                    ws_bar_order *order, ws_error *error);

#endif
