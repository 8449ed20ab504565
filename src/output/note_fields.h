/* The fields of the results of `notes` and `intonation`, and of a singer's error model. */
#ifndef WS_OUTPUT_NOTE_FIELDS_H
#define WS_OUTPUT_NOTE_FIELDS_H

#include "notes/error_model.h"
#include "output/record.h"

#include <whosings/analysis.h>

void ws_put_note(ws_object item, const whosings_note *note, bool has_score);
/* Empty names become null. */
void ws_put_part(ws_object object, const char *track, int track_number, const char *line);

/* These two also set `status`. */
void ws_put_notes(ws_object result, const whosings_notes *notes);
/* `is_passage_only` leaves out the written notes before and after those that were sung. */
void ws_put_intonation(ws_object result, const whosings_intonation *intonation,
                       bool is_passage_only);

/* The list `error_model`, with an object for each note that was sung. */
void ws_put_error_model(ws_object result, const ws_error_model *model);

#endif
