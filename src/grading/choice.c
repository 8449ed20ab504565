#include "grading/choice.h"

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

int ws_choose_line(const ws_notes *sung, const ws_score_lines *lines, size_t *chosen,
                   ws_alignment *alignment, ws_error *error) {
    *chosen = 0;
    WS_TRY(ws_align(sung, &lines->items[0].notes, -INFINITY, alignment, error));
    for (size_t i = 1; i < lines->count; i++) {
        const float unexplained = fmaxf((float)alignment->sung_count - alignment->gain, 0);
        const float needed = merit(alignment) + LEAST_LEAD + LUCKY_SHARE * unexplained;
        ws_alignment other;
        const int status =
            ws_align(sung, &lines->items[i].notes, needed - WRITTEN_PITCH_GAIN, &other, error);
        if (!status && merit(&other) > needed) {
            ws_array_free(&alignment->sung);
            *alignment = other;
            *chosen = i;
        } else {
            ws_array_free(&other.sung);
        }
        WS_TRY(status);
    }
    return 0;
}
