/* UltraStar karaoke charts: solos and duets, with absolute or relative beats. */
#ifndef WS_SCORE_ULTRASTAR_H
#define WS_SCORE_ULTRASTAR_H

#include "score/arrangement.h"

/* Fills a zeroed arrangement; free it also after a failure. `name` is for messages. */
[[nodiscard]] int ws_ultrastar_parse(const uint8_t *bytes, size_t size, const char *name,
                                     ws_arrangement *arrangement, ws_error *error);

#endif
