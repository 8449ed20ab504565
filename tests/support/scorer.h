#ifndef TESTS_SUPPORT_SCORER_H
#define TESTS_SUPPORT_SCORER_H

#include "singer/scorer.h"

/* It has no networks, and a cohort of zeros, so that a profile keeps its embedding's direction. */
static inline ws_scorer plain_scorer(const float calibration[WS_DOUBT + 1]) {
    static float zeros[WS_COHORT_SIZE * WS_EMBEDDING_SIZE];
    return (ws_scorer){{}, zeros, calibration, ws_dsp_kernels_for(ws_isa_best())};
}

#endif
