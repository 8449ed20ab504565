#include "grading/choice.h"

#include "base/scope.h"

#include <math.h>

/* In perfect notes, what a less likely line must gain more. Any line can win a share of what the
 * best leaves unexplained by luck, as a piano that doubles the voice would. */
constexpr float LEAST_LEAD = 0.75F;
constexpr float LUCKY_SHARE = 0.1F;
/* Tells parallel lines apart: singers mostly keep the written key, if not its octave. */
constexpr float WRITTEN_PITCH_GAIN = 1;
constexpr float WRITTEN_KEY_GAIN = 0.5F;

static float merit(const ws_alignment *alignment) {
    return alignment->gain + (fabsf(alignment->key) < 1                   ? WRITTEN_PITCH_GAIN
                              : fabsf(remainderf(alignment->key, 12)) < 1 ? WRITTEN_KEY_GAIN
                                                                          : 0);
}

int ws_choose_line(const ws_notes *sung, const ws_score_lines *lines, ws_tolerance tolerance,
                   size_t *chosen, ws_alignment *alignment, ws_error *error) {
    *chosen = 0;
    WS_TRY(ws_align(sung, &lines->items[0].notes, tolerance, -INFINITY, alignment, error));
    for (size_t i = 1; i < lines->count; i++) {
        const ws_notes *line = &lines->items[i].notes;
        const float unexplained = (float)WS_MIN(sung->count, line->count) - alignment->gain;
        const float needed = merit(alignment) + LEAST_LEAD + LUCKY_SHARE * fmaxf(unexplained, 0);
        WS_FREED ws_alignment other = {};
        WS_TRY(ws_align(sung, line, tolerance, needed - WRITTEN_PITCH_GAIN, &other, error));
        if (merit(&other) > needed) {
            ws_swap_alignments(alignment, &other);
            *chosen = i;
        }
    }
    return 0;
}
