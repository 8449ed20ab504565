/* Which part is the melody, when no singing tells. */
#ifndef WS_SCORE_MELODY_PART_H
#define WS_SCORE_MELODY_PART_H

#include "score/arrangement.h"

/* Higher for a likelier part. A part with no lyrics is compared with `words`. */
double ws_melody_evidence(const ws_score_part *part, const ws_notes *words);

#endif
