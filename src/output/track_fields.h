/* The fields of indexed tracks and enrolled recordings. */
#ifndef WS_OUTPUT_TRACK_FIELDS_H
#define WS_OUTPUT_TRACK_FIELDS_H

#include "output/record.h"

#include <whosings/catalog.h>

/* Only a track of a cue sheet has `track`, `start_s` and `end_s`. */
void ws_put_track(ws_object result, const whosings_track *track);
void ws_put_match(ws_object result, const whosings_match *match);
void ws_put_singer(ws_object result, const whosings_singer *singer);
void ws_put_recording(ws_object item, const whosings_recording *recording);

/* "yes", "no", or null. */
const char *ws_mark_word(whosings_mark mark);

#endif
