/* What the three matchers share. Each fills one match for every tune. */
#ifndef WS_HUM_MATCHER_H
#define WS_HUM_MATCHER_H

#include "hum/line.h"

typedef struct {
    size_t tune;         /* in order of adding */
    float score;         /* from 0 to 1; higher is better */
    float start_s;       /* where in the tune the query begins */
    float transposition; /* semitones from the tune up to the query */
    float probability;   /* that it is the tune, once that is weighed */
} ws_tune_match;

typedef struct {
    const ws_line *lines;
    size_t count;
} ws_tune_lines;

/* Best first; of equals, the first added. */
void ws_sort_matches(ws_tune_match *matches, size_t count);

#endif
