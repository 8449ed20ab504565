/* How likely each of the best tunes is to be the one that was hummed, where that may be none. */
#ifndef WS_HUM_ODDS_H
#define WS_HUM_ODDS_H

#include "hum/decoys.h"

/* Of different tunes. All others together have next to no chance. */
constexpr int WS_CONTENDER_COUNT = 10;
constexpr int WS_HUM_EVIDENCE_COUNT = 13;
/* A wrong name costs half as much again as no name. */
constexpr double WS_TUNE_THRESHOLD = 0.6;

typedef struct {
    size_t count;
    ws_tune_match matches[WS_CONTENDER_COUNT];                  /* by contour, best first */
    double evidence[WS_CONTENDER_COUNT][WS_HUM_EVIDENCE_COUNT]; /* for bench/fit_decisions.py */
} ws_contenders;

/* Given the matches, fills their probabilities and the evidence. */
[[nodiscard]] int ws_weigh_contenders(const ws_decoys *decoys, ws_tune_lines tunes,
                                      const ws_line *query, const ws_notes *hummed,
                                      ws_contenders *contenders, ws_error *error);

#endif
