/* The different voices in one recording, and when each sings. It needs no enrolment. */
#ifndef WS_SINGER_VOICES_H
#define WS_SINGER_VOICES_H

#include "singer/scorer.h"

constexpr int WS_MAX_VOICES = 48;

constexpr double WS_LONGEST_BREATH_S = 1.5;

/* Starts zeroed. One singer may come out as more than one voice, as in a verse and a chorus. */
typedef struct {
    size_t count;
    ws_embedding sums[WS_MAX_VOICES]; /* the voice that sings most is first */
    ws_bytes labels;                  /* each cell's voice */
} ws_voices;

static inline void ws_voices_free(ws_voices *voices) {
    ws_array_free(&voices->labels);
}

/* Finds at most `limit` voices, and at least one if there are cells. Free them also after a
 * failure. */
[[nodiscard]] int ws_voices_find(const ws_scorer *scorer, const ws_voice_cell *cells,
                                 size_t cell_count, size_t limit, ws_voices *voices,
                                 ws_error *error);

typedef struct {
    double start_s, end_s;
    size_t label;
} ws_segment;

typedef WS_ARRAY(ws_segment) ws_segments;

/* Appends the stretches of cells that have one label. A breath does not end one. */
[[nodiscard]] int ws_segments_find(const ws_voice_cell *cells, const unsigned char *labels,
                                   size_t cell_count, ws_segments *segments, ws_error *error);

#endif
