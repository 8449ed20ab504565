/* The fields of the results of `identify` and `timeline`, which `report` shows too. */
#ifndef WS_OUTPUT_SINGER_FIELDS_H
#define WS_OUTPUT_SINGER_FIELDS_H

#include "output/record.h"

#include <whosings/analysis.h>

/* This also sets `status`. */
void ws_put_identity(ws_object result, const whosings_identity *identity);
void ws_put_segment(ws_object item, const whosings_segment *segment);
/* The list `segments`. */
void ws_put_timeline(ws_object result, const whosings_timeline *timeline);
/* `voice_s`, `duration_s` and any warning, and the status "no_voice" if there is none. */
void ws_put_voice_facts(ws_object result, const whosings_analysis *analysis);

#endif
