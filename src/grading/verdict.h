/* Whether a take is of its score at all, however well or badly it is sung. */
#ifndef WS_GRADING_VERDICT_H
#define WS_GRADING_VERDICT_H

#include "notes/align.h"
#include "notes/transcribe.h"

constexpr int WS_EVIDENCE_COUNT = 7;
/* It lets through 1 in 50 of the wrong scores that the weights were fitted on. */
constexpr double WS_LEAST_CHANCE_OF_FOLLOWING = 0.67;

/* What the verdict rests on, for `bench/fit_decisions.py`. */
[[nodiscard]] int ws_gather_evidence(const ws_transcription *heard, const ws_notes *score,
                                     const ws_alignment *alignment,
                                     double evidence[WS_EVIDENCE_COUNT], ws_error *error);

/* Where right and wrong scores are equally likely beforehand. */
[[nodiscard]] int ws_chance_of_following(const ws_transcription *heard, const ws_notes *score,
                                         const ws_alignment *alignment, double *probability,
                                         ws_error *error);

#endif
