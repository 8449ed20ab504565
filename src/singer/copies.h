/* Knows a recording again where its samples differ, as they do between decoders and processors. */
#ifndef WS_SINGER_COPIES_H
#define WS_SINGER_COPIES_H

#include "singer/excerpt.h"

/* The excerpt's piece that could be a copy of one with this place and peak, or null. */
const ws_piece *ws_piece_like(const ws_excerpt *excerpt, int64_t first_sample, double peak);
/* Whether they hold the same sound, give or take a codec's delay. */
[[nodiscard]] int ws_pieces_agree(const ws_piece *first, const ws_piece *second, bool *agree,
                                  ws_error *error);

#endif
