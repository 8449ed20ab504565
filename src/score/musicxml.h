/* MusicXML, partwise or timewise, plain or compressed, as it is played. */
#ifndef WS_SCORE_MUSICXML_H
#define WS_SCORE_MUSICXML_H

#include "score/arrangement.h"

/* Fills a zeroed arrangement; free it also after a failure. `name` is for messages. */
[[nodiscard]] int ws_musicxml_parse(const uint8_t *bytes, size_t size, const char *name,
                                    ws_arrangement *arrangement, ws_error *error);

#endif
