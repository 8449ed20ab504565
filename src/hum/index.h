/* A collection of tunes, ready to be searched by humming. */
#ifndef WS_HUM_INDEX_H
#define WS_HUM_INDEX_H

#include "hum/odds.h"
#include "notes/error_model.h"

typedef enum {
    WS_MATCHER_CONTOUR,
    WS_MATCHER_EDIT,
    WS_MATCHER_EIGEN
} ws_matcher;

/* All zeros is an empty index. Add the tunes and prepare it; then threads may search it. It
 * must then stay where it is. */
typedef struct {
    WS_ARRAY(char *) names;
    WS_ARRAY(ws_line) lines;
    ws_matcher matcher;
    struct ws_contour_index *contour;
    struct ws_eigen_index *eigen;
    ws_decoys decoys;
} ws_tune_index;

typedef struct {
    const ws_pitch_frames *pitch;
    const ws_notes *notes;        /* cut from `pitch` */
    const ws_error_model *singer; /* for the edit matcher; may be null */
} ws_hum;

typedef WS_ARRAY(ws_tune_match) ws_tune_matches;

/* Tunes that share a name are versions of one tune. Keeps neither argument. */
[[nodiscard]] int ws_tune_index_add(ws_tune_index *index, const char *name, const ws_notes *notes,
                                    ws_error *error);
[[nodiscard]] int ws_tune_index_prepare(ws_tune_index *index, ws_matcher matcher, ws_error *error);
void ws_tune_index_free(ws_tune_index *index);

/* Fills the empty `matches` with the best version of each of the `top` best tunes, best first.
 * A hum with no notes matches nothing. With `contenders`, which start zeroed, it gives the
 * probabilities too; for any matcher, they rest on the contours. */
[[nodiscard]] int ws_tune_index_search(const ws_tune_index *index, const ws_hum *hum, size_t top,
                                       ws_tune_matches *matches, ws_contenders *contenders,
                                       ws_error *error);

#endif
