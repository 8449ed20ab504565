/* A share of right answers, with a 95% confidence interval: Wilson's score interval. Answers may
 * come in groups that tend to be right or wrong together, as the clips of a song do; the count is
 * then divided by Kish's design effect, which widens the interval. */
#ifndef WS_EVAL_ACCURACY_H
#define WS_EVAL_ACCURACY_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct {
    size_t right_count;
    size_t count;
    /* Sums over the groups, of products of those two. */
    double right_right;
    double right_total;
    double total_total;
} ws_tally;

/* All are NaN if there were no answers. */
typedef struct {
    double share;
    double low;
    double high;
} ws_accuracy;

void ws_tally_add_group(ws_tally *tally, size_t right_count, size_t count);
ws_accuracy ws_tally_accuracy(const ws_tally *tally);

#endif
