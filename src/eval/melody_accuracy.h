/* The measures of melody extraction, as mir_eval.melody.evaluate defines them. */
#ifndef WS_EVAL_MELODY_ACCURACY_H
#define WS_EVAL_MELODY_ACCURACY_H

#include "tables/annotations.h"

typedef struct {
    double raw_pitch, raw_chroma, voicing_recall, voicing_false_alarm, overall;
} ws_melody_accuracy;

/* `hz` is the estimate at first_s, first_s + step_s, ..., and 0 where nobody sings. The reference
 * has at least one row. */
ws_melody_accuracy ws_melody_compare(const ws_pitch_row *reference, size_t reference_count,
                                     const float *hz, size_t count, double first_s, double step_s);

#endif
