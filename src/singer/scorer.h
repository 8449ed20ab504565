/* The embedding's networks, and what turns its cosines into evidence. Threads may share one. */
#ifndef WS_SINGER_SCORER_H
#define WS_SINGER_SCORER_H

#include "kernels/dsp_kernels.h"
#include "singer/voiceprint.h"

constexpr size_t WS_COHORT_SIZE = 1280;
/* The median between two people in recordings of one kind. */
constexpr double WS_USUAL_STRANGER_EVIDENCE = -2;

/* What the evidence's slope and offset depend on. The calibration has a term of the slope for each,
 * then one of the offset for each, then the doubt that is left of any answer. */
enum {
    WS_CONSTANT,
    WS_BY_SHORTNESS,
    WS_BY_QUALITIES,
    WS_BY_CLARITY_GAP = WS_BY_QUALITIES + WS_QUALITY_COUNT,
    WS_BY_BRIGHTNESS_GAP,
    WS_CONDITION_COUNT,
    WS_DOUBT = 2 * WS_CONDITION_COUNT
};

typedef struct {
    ws_embedder_networks networks;
    const float *cohort; /* embeddings at unit length */
    const float *calibration;
    const ws_dsp_kernels *dsp;
} ws_scorer;

/* Close it also after a failure. `models` is as for ws_network_load. */
[[nodiscard]] int ws_scorer_open(ws_scorer *scorer, const char *models, ws_error *error);
void ws_scorer_close(ws_scorer *scorer);

/* A voice that is ready to be compared: its embedding less what it shares with the nearest of a
 * cohort of other people, at unit length. That takes out much of what comes from the band, the room
 * and the type of voice. */
typedef struct {
    ws_embedding centred;
} ws_profile;

/* This reads the whole cohort, so keep the result. */
ws_profile ws_profile_of(const ws_scorer *scorer, const ws_embedding *sum);
/* From a sum of profiles' `centred`, which must not be centred again. */
ws_profile ws_profile_of_pool(const ws_embedding *pool);
/* Tells a profile from damaged bytes. */
bool ws_profile_is_sound(const ws_scorer *scorer, const ws_profile *profile);

/* Of embeddings at unit length. */
float ws_cosine(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b);
/* The natural log of how much likelier the two are if one person sang both. */
double ws_evidence(const ws_scorer *scorer, const ws_profile *a, const ws_profile *b);
/* The same, as if their cosine were this. */
double ws_evidence_at(const ws_scorer *scorer, float cosine, const ws_profile *a,
                      const ws_profile *b);
/* The cosine that gives this evidence between two voices of this one's length and qualities. */
float ws_cosine_for(const ws_scorer *scorer, double evidence, const ws_profile *usual);

/* The probability to report for these natural-log odds. It stops short of 1, by the chance that a
 * voice is of a kind that the calibration has not met. */
double ws_probability(const ws_scorer *scorer, double log_odds);

double ws_logistic(double log_odds);
double ws_log_odds(double probability);

#endif
