/* A multinomial logit over the contenders and "none of them", whose logit is 0. A match counts by
 * how close it is, and by how far it stands above chance and above the next few tunes. */
#include "hum/odds.h"

#include <math.h>
#include <string.h>

constexpr int RIVAL_COUNT = 5;
constexpr float USUAL_QUERY_S = 8;
constexpr float LONGEST_QUERY_S = 16; /* that the matcher uses */

/* By bench/fit_decisions.py, with half of the queries' tunes absent. */
static const double WEIGHTS[WS_HUM_EVIDENCE_COUNT] = {-1.792, -0.359, 2.220, 13.312,
                                                      -0.434, 10.942, -0.500};

int ws_weigh_contenders(const ws_decoys *decoys, const ws_line *query, size_t tune_count,
                        ws_contenders *contenders, ws_error *error) {
    ws_tune_match field[WS_DECOY_COUNT + WS_CONTENDER_COUNT];
    double chance;
    WS_TRY(ws_decoys_match(decoys, query, field, &chance, error));
    memcpy(field + WS_DECOY_COUNT, contenders->matches, contenders->count * sizeof *field);
    ws_sort_matches(field, WS_DECOY_COUNT + contenders->count);
    double rivals = 0;
    for (size_t i = 1; i <= RIVAL_COUNT; i++) {
        rivals += ws_closeness(field[i].score) / RIVAL_COUNT;
    }
    const double length = logf(fminf(ws_line_length_s(query), LONGEST_QUERY_S) / USUAL_QUERY_S);
    double odds[WS_CONTENDER_COUNT];
    double total = 1;
    for (size_t i = 0; i < contenders->count; i++) {
        const double own = ws_closeness(contenders->matches[i].score);
        const double evidence[WS_HUM_EVIDENCE_COUNT] = {1,
                                                        own,
                                                        own - chance,
                                                        own - rivals,
                                                        length,
                                                        (own - rivals) * length,
                                                        log((double)tune_count)};
        memcpy(contenders->evidence[i], evidence, sizeof evidence);
        double logit = 0;
        for (size_t k = 0; k < WS_HUM_EVIDENCE_COUNT; k++) {
            logit += WEIGHTS[k] * evidence[k];
        }
        total += odds[i] = exp(logit);
    }
    for (size_t i = 0; i < contenders->count; i++) {
        contenders->matches[i].probability = (float)(odds[i] / total);
    }
    return 0;
}
