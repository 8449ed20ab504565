/* A take's marks as a teacher would say them. */
#ifndef WS_OUTPUT_GRADE_WORDS_H
#define WS_OUTPUT_GRADE_WORDS_H

#include "output/record.h"

#include <whosings/analysis.h>

/* For a take that was graded: the object `in_words`, with `part`, `key`, `tuning`, `range`,
 * `vibrato` and `worst_bars`, as far as there is something to say. */
void ws_put_grade_words(ws_object result, const whosings_intonation *intonation);

#endif
