/* The fields of the results of `identify` and `timeline`, which `report` shows too. */
#ifndef WS_JOBS_SINGER_FIELDS_H
#define WS_JOBS_SINGER_FIELDS_H

#include "jobs/listening.h"

constexpr int WS_USUAL_CANDIDATE_COUNT = 5;

/* This also sets `status`. */
void ws_put_identity(ws_object result, const whosings_identity *identity);

/* One input's turns. The gallery's method is the embedding. */
typedef struct {
    ws_job *job;
    const ws_gallery *gallery;
    const ws_input *input;
} ws_timeline;

/* The times count from the start of the input's part. */
void ws_put_turn(const ws_timeline *timeline, ws_object turn, double start_s, double end_s,
                 const ws_guess *guess);
/* The list `segments`. */
[[nodiscard]] int ws_put_segments(const ws_timeline *timeline, const ws_features *features,
                                  ws_object result, ws_error *error);

#endif
