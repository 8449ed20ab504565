/* What enrolment keeps of a recording: its most voiced pieces, before separation, as FLAC. */
#ifndef WS_SINGER_EXCERPT_H
#define WS_SINGER_EXCERPT_H

#include "base/array.h"
#include "base/hash.h"
#include "voice/separation.h"

constexpr int WS_PIECE_SIZE = 5 * WS_SAMPLE_RATE;
constexpr int WS_KEPT_SIZE = 300 * WS_SAMPLE_RATE; /* for a singer, and so also for a recording */

typedef struct {
    int64_t first_sample;
    size_t sample_count;
    size_t rank; /* 0 for the most voiced */
    double peak; /* the samples were divided by this */
    char *flac;
    size_t flac_size;
} ws_piece;

typedef WS_ARRAY(ws_piece) ws_pieces;

void ws_pieces_free(ws_pieces *pieces);
/* Appends the pieces' samples, joined. */
[[nodiscard]] int ws_pieces_decode(const ws_pieces *pieces, ws_floats *samples, ws_error *error);

/* Starts zeroed. */
typedef struct {
    ws_hash content_hash;
    double duration_s;
    double voice_s;
    double level;     /* the root mean square */
    ws_pieces pieces; /* in order of rank; none if there is no voice */
} ws_excerpt;

/* Reads a 16 kHz mono reader to its end, with the separator to find the voice. Free
 * the pieces also after a failure. */
[[nodiscard]] int ws_excerpt_make(const ws_separator *separator, ws_reader *reader,
                                  ws_excerpt *excerpt, ws_error *error);

#endif
