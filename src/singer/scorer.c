/* Evidence is a line in the cosine's atanh, whose slope and offset depend on how much voice each
 * side has. training/calibration.py fits them, on voices that the network did not learn from. */
#include "singer/scorer.h"

#include <math.h>

enum {
    TERM_COUNT = 2,
    SLOPES = 0,
    OFFSETS = TERM_COUNT,
    CALIBRATION_SIZE = 2 * TERM_COUNT
};

static const float COSINE_LIMIT = 0.99F;

int ws_scorer_open(ws_scorer *scorer, const char *models, ws_error *error) {
    *scorer = (ws_scorer){.dsp = ws_dsp_kernels_for(ws_isa_best())};
    WS_TRY(ws_network_load(models, "embedding", &scorer->network, error));
    WS_TRY(ws_embedder_check(scorer->network, error));
    return ws_network_array(scorer->network, "calibration", CALIBRATION_SIZE, &scorer->calibration,
                            error);
}

void ws_scorer_close(ws_scorer *scorer) {
    ws_network_free(scorer->network);
    *scorer = (ws_scorer){0};
}

/* From 1, for two sides with no voice, to 0 for two with plenty. */
static double shortness(double a_s, double b_s) {
    return (1 / sqrt(1 + a_s) + 1 / sqrt(1 + b_s)) / 2;
}

static double term(const ws_scorer *scorer, size_t first, double how_short) {
    return scorer->calibration[first] + scorer->calibration[first + 1] * how_short;
}

float ws_cosine(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b) {
    return scorer->dsp->dot(a->values, b->values, WS_EMBEDDING_SIZE);
}

double ws_evidence(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b) {
    const double how_short = shortness(a->voice_s, b->voice_s);
    const float cosine = fminf(fmaxf(ws_cosine(scorer, a, b), -COSINE_LIMIT), COSINE_LIMIT);
    const float likeness = logf((1 + cosine) / (1 - cosine)) / 2;
    return term(scorer, SLOPES, how_short) * likeness + term(scorer, OFFSETS, how_short);
}

float ws_cosine_for(const ws_scorer *scorer, double evidence, double a_s, double b_s) {
    const double how_short = shortness(a_s, b_s);
    return (float)tanh((evidence - term(scorer, OFFSETS, how_short)) /
                       term(scorer, SLOPES, how_short));
}

double ws_logistic(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}

double ws_log_odds(double probability) {
    return log(probability / (1 - probability));
}
