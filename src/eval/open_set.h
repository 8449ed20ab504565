/* Identification among strangers: some of the singers are enrolled, and all are tested. */
#ifndef WS_EVAL_OPEN_SET_H
#define WS_EVAL_OPEN_SET_H

#include "eval/singer_trial.h"

/* An answer, and whether its singer was enrolled. */
typedef struct {
    ws_score best; /* minus infinity and 0 where there was no voice */
    bool is_stranger;
    bool is_right;
} ws_open_answer;

/* Shares, and NaN where there is nothing to count. */
typedef struct {
    double strangers_named;
    double enrolled_named;  /* rightly */
    double surest_stranger; /* the highest probability that one was given */
    /* Where a threshold on the best score names as many strangers as it misses of the enrolled. */
    double equal_error_rate;
    /* The mean gap between the best candidate's probability and how often it is right, in ten bins
     * of probability. */
    double calibration_error;
} ws_open_measures;

/* Reorders the answers. */
ws_open_measures ws_open_measure(ws_open_answer *answers, size_t count, double threshold);

/* The singers are halved in two ways, and each half is enrolled in turn. */
constexpr size_t WS_HALF_ENROLLED = 0;

/* `setup` is a trial that has not been run. Each singer in turn is enrolled with the next ones, up
 * to `enrolled_count` in all. */
[[nodiscard]] int ws_open_set_run(const ws_singer_trial *setup, size_t enrolled_count,
                                  double threshold, ws_open_measures *clips,
                                  ws_open_measures *songs, ws_error *error);

#endif
