#include "singer/grouping.h"

#include "singer/linkage.h"

#include <math.h>

/* Of the voices' geometric mean length, and their mean qualities. */
static ws_profile usual_of(const ws_profile *voices, size_t count) {
    double log_sum = 0;
    ws_embedding qualities = {};
    for (size_t i = 0; i < count; i++) {
        const ws_embedding *voice = &voices[i].centred;
        log_sum += log1pf(voice->voice_s);
        ws_embedding_add_scaled(&qualities, voice, 1 / fmaxf(voice->voice_s, 1e-3F));
    }
    ws_profile usual = {};
    const double usual_s = expm1(log_sum / (double)count);
    ws_embedding_add_scaled(&usual.centred, &qualities, (float)(usual_s / (double)count));
    return usual;
}

int ws_group_voices(const ws_scorer *scorer, const ws_profile *voices, size_t count,
                    double least_evidence, size_t *groups, ws_error *error) {
    if (!count) {
        return 0;
    }
    const ws_profile usual = usual_of(voices, count);
    return ws_link_average(voices, count, ws_cosine_for(scorer, least_evidence, &usual), groups,
                           error);
}
