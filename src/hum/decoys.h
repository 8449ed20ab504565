/* Made-up tunes, which show how well a query fits a tune by chance. */
#ifndef WS_HUM_DECOYS_H
#define WS_HUM_DECOYS_H

#include "hum/contour.h"

constexpr int WS_DECOY_COUNT = 32;

/* Starts zeroed, and stays where it is. */
typedef struct {
    ws_line lines[WS_DECOY_COUNT];
    ws_contour_index *index;
} ws_decoys;

/* They are the same each time. Close them also after a failure. */
[[nodiscard]] int ws_decoys_open(ws_decoys *decoys, ws_error *error);
void ws_decoys_close(ws_decoys *decoys);

/* A contour match's score on a scale where 1 more is a miss that is e times smaller. */
double ws_closeness(float score);

/* Fills `matches`, best first, and gives their mean closeness. */
[[nodiscard]] int ws_decoys_match(const ws_decoys *decoys, const ws_line *query,
                                  ws_tune_match matches[WS_DECOY_COUNT], double *closeness,
                                  ws_error *error);

#endif
