/* Evidence is a line in the cosine's atanh. Its slope and its offset depend on how much voice each
 * side has, and on its qualities. training/calibration.py chooses the cohort and fits the terms. */
#include "singer/scorer.h"

#include "nn/load.h"

#include <math.h>

/* As in training/calibration.py. */

constexpr size_t COHORT_RECORDS = 448; /* the first members, which are real productions */
constexpr size_t NEIGHBOURS = 96;
constexpr float CENTRING = 1.2F;
constexpr float COSINE_LIMIT = 0.99F;
/* Qualities that no trial had could otherwise make the line level, or turn it over. */
constexpr double LEAST_SLOPE = 1;

int ws_scorer_open(ws_scorer *scorer, const char *models, ws_error *error) {
    *scorer = (ws_scorer){.dsp = ws_dsp_kernels_for(ws_isa_best())};
    WS_TRY(ws_network_load(models, "embedding", &scorer->networks.embedding, error));
    WS_TRY(ws_network_load(models, "encoder", &scorer->networks.encoder, error));
    WS_TRY(ws_embedder_check(&scorer->networks, error));
    const ws_network *network = scorer->networks.embedding;
    WS_TRY(ws_network_array(network, "cohort", WS_COHORT_SIZE * WS_EMBEDDING_SIZE, &scorer->cohort,
                            error));
    return ws_network_array(network, "calibration", WS_DOUBT + 1, &scorer->calibration, error);
}

void ws_scorer_close(ws_scorer *scorer) {
    ws_network_free(scorer->networks.encoder);
    ws_network_free(scorer->networks.embedding);
    *scorer = (ws_scorer){};
}

typedef struct {
    float cosine;
    const float *values;
} neighbour;

/* Nearest first. */
static void find_neighbours(const ws_scorer *scorer, const ws_embedding *unit, neighbour *nearest) {
    for (size_t member = 0; member < WS_COHORT_SIZE; member++) {
        const float *values = scorer->cohort + member * WS_EMBEDDING_SIZE;
        const neighbour next = {scorer->dsp->dot(unit->values, values, WS_EMBEDDING_SIZE), values};
        size_t place = WS_MIN(member, NEIGHBOURS);
        for (; place && nearest[place - 1].cosine < next.cosine; place--) {
            nearest[place] = nearest[place - 1];
        }
        nearest[place] = next;
    }
}

ws_profile ws_profile_of(const ws_scorer *scorer, const ws_embedding *sum) {
    if (sum->voice_s == 0) {
        return (ws_profile){};
    }
    ws_embedding own = ws_embedding_unit(sum);
    neighbour nearest[NEIGHBOURS + 1];
    find_neighbours(scorer, &own, nearest);
    size_t records = 0;
    for (size_t i = 0; i < NEIGHBOURS; i++) {
        scorer->dsp->add_scaled(nearest[i].values, -CENTRING / NEIGHBOURS, WS_EMBEDDING_SIZE,
                                own.values);
        records += nearest[i].values < scorer->cohort + COHORT_RECORDS * WS_EMBEDDING_SIZE;
    }
    /* Records are made in many rooms. Other recordings often share one with a stranger's. */
    own.quality_s[WS_PRODUCTION] = own.voice_s * (float)records / NEIGHBOURS;
    return ws_profile_of_pool(&own);
}

ws_profile ws_profile_of_pool(const ws_embedding *pool) {
    return (ws_profile){ws_embedding_unit(pool)};
}

bool ws_profile_is_sound(const ws_scorer *scorer, const ws_profile *profile) {
    const ws_embedding *own = &profile->centred;
    return ws_embedding_is_sound(own) && ws_cosine(scorer, own, own) < 1.01F;
}

float ws_cosine(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b) {
    return scorer->dsp->dot(a->values, b->values, WS_EMBEDDING_SIZE);
}

/* From 1, for no voice, to 0 for plenty. */
static float shortness(const ws_embedding *voice) {
    return 1 / sqrtf(1 + voice->voice_s);
}

typedef struct {
    double slope, offset;
} line;

static line line_for(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b) {
    float conditions[WS_CONDITION_COUNT] = {1, (shortness(a) + shortness(b)) / 2};
    for (ws_quality quality = 0; quality < WS_QUALITY_COUNT; quality++) {
        const float first = ws_embedding_quality(a, quality);
        const float second = ws_embedding_quality(b, quality);
        conditions[WS_BY_QUALITIES + quality] = (first + second) / 2;
        if (quality != WS_PRODUCTION) {
            conditions[WS_BY_CLARITY_GAP + quality] = fabsf(first - second);
        }
    }
    line found = {};
    for (size_t i = 0; i < WS_CONDITION_COUNT; i++) {
        found.slope += conditions[i] * scorer->calibration[i];
        found.offset += conditions[i] * scorer->calibration[WS_CONDITION_COUNT + i];
    }
    return (line){WS_MAX(found.slope, LEAST_SLOPE), found.offset};
}

double ws_evidence_at(const ws_scorer *scorer, float cosine, const ws_profile *a,
                      const ws_profile *b) {
    const line found = line_for(scorer, &a->centred, &b->centred);
    cosine = fminf(fmaxf(cosine, -COSINE_LIMIT), COSINE_LIMIT);
    return found.slope * logf((1 + cosine) / (1 - cosine)) / 2 + found.offset;
}

double ws_evidence(const ws_scorer *scorer, const ws_profile *a, const ws_profile *b) {
    return ws_evidence_at(scorer, ws_cosine(scorer, &a->centred, &b->centred), a, b);
}

float ws_cosine_for(const ws_scorer *scorer, double evidence, const ws_profile *usual) {
    const line found = line_for(scorer, &usual->centred, &usual->centred);
    return (float)tanh((evidence - found.offset) / found.slope);
}

double ws_probability(const ws_scorer *scorer, double log_odds) {
    return (1 - scorer->calibration[WS_DOUBT]) * ws_logistic(log_odds);
}

double ws_logistic(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}

double ws_log_odds(double probability) {
    return log(probability / (1 - probability));
}
