#include "singer/grouping.h"

#include "singer/linkage.h"

#include <math.h>

int ws_group_recordings(const ws_scorer *scorer, const ws_embedding *recordings, size_t count,
                        double least_evidence, size_t *groups, ws_error *error) {
    double log_sum = 0;
    double clarity = 0;
    for (size_t i = 0; i < count; i++) {
        log_sum += log1pf(recordings[i].voice_s);
        clarity += ws_embedding_clarity(&recordings[i]) / (double)count;
    }
    const double usual_s = count ? expm1(log_sum / (double)count) : 0;
    const float least_cosine = ws_cosine_for(scorer, least_evidence, usual_s, clarity);
    return ws_link_average(recordings, count, least_cosine, groups, error);
}
