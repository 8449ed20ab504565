/* The default matcher: time warping of pitch contours, coarsely over every tune and then finely
 * over the best few. */
#ifndef WS_HUM_CONTOUR_H
#define WS_HUM_CONTOUR_H

#include "hum/matcher.h"

typedef struct ws_contour_index ws_contour_index;

/* The lines must outlive the index. */
[[nodiscard]] int ws_contour_index_new(ws_tune_lines tunes, ws_contour_index **index,
                                       ws_error *error);
void ws_contour_index_free(ws_contour_index *index);

/* Tunes that the coarse pass rejects keep its order, below all the others. */
[[nodiscard]] int ws_contour_match(const ws_contour_index *index, const ws_line *query,
                                   ws_tune_match *matches, ws_error *error);

#endif
