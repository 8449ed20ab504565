/* Evidence is a line in the cosine's atanh, whose offset depends on how much voice each side has,
 * and how clear of its band it is. training/calibration.py fits it, on voices that the network did
 * not learn from. */
#include "singer/scorer.h"

#include "nn/load.h"

#include <math.h>

enum {
    SLOPE,
    OFFSET,
    OFFSET_PER_SHORTNESS,
    OFFSET_PER_CLARITY,
    OFFSET_PER_CLARITY_GAP,
    USUAL_COSINE,
    CALIBRATION_SIZE
};

/* As in training/calibration.py. */
constexpr float COSINE_LIMIT = 0.99F;
constexpr double USUAL_CLARITY_GAP = 0.25;

int ws_scorer_open(ws_scorer *scorer, const char *models, ws_error *error) {
    *scorer = (ws_scorer){.dsp = ws_dsp_kernels_for(ws_isa_best())};
    WS_TRY(ws_network_load(models, "embedding", &scorer->network, error));
    WS_TRY(ws_embedder_check(scorer->network, error));
    return ws_network_array(scorer->network, "calibration", CALIBRATION_SIZE, &scorer->calibration,
                            error);
}

void ws_scorer_close(ws_scorer *scorer) {
    ws_network_free(scorer->network);
    *scorer = (ws_scorer){};
}

/* From 1, for no voice, to 0 for plenty. */
static double shortness(double voice_s) {
    return 1 / sqrt(1 + voice_s);
}

static double offset(const ws_scorer *scorer, double mean_shortness, double a_clarity,
                     double b_clarity) {
    const float *terms = scorer->calibration;
    return terms[OFFSET] + terms[OFFSET_PER_SHORTNESS] * mean_shortness +
           terms[OFFSET_PER_CLARITY] * (a_clarity + b_clarity) / 2 +
           terms[OFFSET_PER_CLARITY_GAP] * fmax(0, fabs(a_clarity - b_clarity) - USUAL_CLARITY_GAP);
}

ws_profile ws_profile_of(const ws_scorer *, const ws_embedding *sum) {
    return (ws_profile){ws_embedding_unit(sum)};
}

bool ws_profile_is_sound(const ws_scorer *scorer, const ws_profile *profile) {
    const ws_embedding *unit = &profile->unit;
    return ws_cosine(scorer, unit, unit) < 1.01F && isfinite(unit->voice_s) && unit->voice_s >= 0;
}

float ws_cosine(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b) {
    return scorer->dsp->dot(a->values, b->values, WS_EMBEDDING_SIZE);
}

double ws_evidence_at(const ws_scorer *scorer, float cosine, const ws_profile *a,
                      const ws_profile *b) {
    cosine = fminf(fmaxf(cosine, -COSINE_LIMIT), COSINE_LIMIT);
    const float likeness = logf((1 + cosine) / (1 - cosine)) / 2;
    return scorer->calibration[SLOPE] * likeness +
           offset(scorer, (shortness(a->unit.voice_s) + shortness(b->unit.voice_s)) / 2,
                  ws_embedding_clarity(&a->unit), ws_embedding_clarity(&b->unit));
}

double ws_evidence(const ws_scorer *scorer, const ws_profile *a, const ws_profile *b) {
    return ws_evidence_at(scorer, ws_cosine(scorer, &a->unit, &b->unit), a, b);
}

double ws_evidence_above_usual(const ws_scorer *scorer, double cosine) {
    return scorer->calibration[SLOPE] * (cosine - scorer->calibration[USUAL_COSINE]);
}

float ws_cosine_for(const ws_scorer *scorer, double evidence, double voice_s, double clarity) {
    return (float)tanh((evidence - offset(scorer, shortness(voice_s), clarity, clarity)) /
                       scorer->calibration[SLOPE]);
}

double ws_logistic(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}

double ws_log_odds(double probability) {
    return log(probability / (1 - probability));
}
