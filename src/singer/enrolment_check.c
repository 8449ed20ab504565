#include "singer/enrolment_check.h"

#include <math.h>

constexpr double ADVISED_VOICE_S = 15;
constexpr double ODD_RECORDING_EVIDENCE = -1;
/* Beyond the log of the number of other singers. */
constexpr double TWIN_EVIDENCE = 3;

bool ws_has_too_little_voice(const ws_profile *singer) {
    return singer->centred.voice_s < ADVISED_VOICE_S;
}

bool ws_is_odd_recording(const ws_scorer *scorer, const ws_embedding *recording,
                         const ws_embedding *singer) {
    ws_embedding rest = *singer;
    ws_embedding_add_scaled(&rest, recording, -1);
    const ws_profile own = ws_profile_of(scorer, recording);
    const ws_profile others = ws_profile_of(scorer, &rest);
    return ws_evidence(scorer, &own, &others) < ODD_RECORDING_EVIDENCE;
}

ws_guess ws_nearest_singer(const ws_gallery *gallery, size_t singer) {
    ws_guess nearest = {.score = {.score = -INFINITY}};
    for (size_t i = 0; i < gallery->count; i++) {
        const double evidence =
            ws_evidence(gallery->scorer, &gallery->singers[singer], &gallery->singers[i]);
        if (i != singer && evidence > nearest.score.score) {
            nearest = (ws_guess){i, {evidence, ws_probability(gallery->scorer, evidence), 0}};
        }
    }
    return nearest;
}

bool ws_is_twin(const ws_gallery *gallery, const ws_guess *nearest) {
    return nearest->score.score > TWIN_EVIDENCE + log((double)gallery->count);
}
