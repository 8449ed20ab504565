/* The embedding network, and the calibration that turns its cosines into evidence. Threads may
 * share one. */
#ifndef WS_SINGER_SCORER_H
#define WS_SINGER_SCORER_H

#include "kernels/dsp_kernels.h"
#include "singer/voiceprint.h"

typedef struct {
    ws_network *network;
    const float *calibration;
    const ws_dsp_kernels *dsp;
} ws_scorer;

/* Close it also after a failure. `models` is as for ws_network_load. */
[[nodiscard]] int ws_scorer_open(ws_scorer *scorer, const char *models, ws_error *error);
void ws_scorer_close(ws_scorer *scorer);

/* A voice that is ready to be compared with others. */
typedef struct {
    ws_embedding unit;
} ws_profile;

ws_profile ws_profile_of(const ws_scorer *scorer, const ws_embedding *sum);
/* Tells a profile from damaged bytes. */
bool ws_profile_is_sound(const ws_scorer *scorer, const ws_profile *profile);

/* Of embeddings at unit length. */
float ws_cosine(const ws_scorer *scorer, const ws_embedding *a, const ws_embedding *b);
/* The natural log of how much likelier the two are if one person sang both. */
double ws_evidence(const ws_scorer *scorer, const ws_profile *a, const ws_profile *b);

/* The same, where their cosine is known. */
double ws_evidence_at(const ws_scorer *scorer, float cosine, const ws_profile *a,
                      const ws_profile *b);
/* How much more evidence a small cosine gives than the usual one between two people. */
double ws_evidence_above_usual(const ws_scorer *scorer, double cosine);

/* The cosine that gives this evidence between two embeddings with so much voice, this clear. */
float ws_cosine_for(const ws_scorer *scorer, double evidence, double voice_s, double clarity);

/* The probability that has these natural-log odds. */
double ws_logistic(double log_odds);
double ws_log_odds(double probability);

#endif
