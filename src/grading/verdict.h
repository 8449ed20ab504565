/* Whether a take is of its score at all, however well or badly it is sung. */
#ifndef WS_GRADING_VERDICT_H
#define WS_GRADING_VERDICT_H

#include "notes/align.h"
#include "notes/transcribe.h"

constexpr int WS_EVIDENCE_COUNT = 14;

/* Takes a strict alignment, and leaves a loose one in its place if that stands further above
 * chance, as a beginner's does. */
[[nodiscard]] int ws_follows_score(const ws_transcription *heard, const ws_notes *score,
                                   ws_alignment *alignment, bool *follows, ws_error *error);

/* The same, but gives what the verdict rests on, for bench/fit_decisions.py. */
[[nodiscard]] int ws_gather_evidence(const ws_transcription *heard, const ws_notes *score,
                                     ws_alignment *alignment, double evidence[WS_EVIDENCE_COUNT],
                                     ws_error *error);

#endif
