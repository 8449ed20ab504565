/* The lines of an arrangement that --track leaves to choose from. */
#ifndef WS_SCORE_TRACKS_H
#define WS_SCORE_TRACKS_H

#include "score/lines.h"

/* Fills the empty `lines`, the likeliest melody first; free them also after a failure. `track` is
 * as for ws_sheet_read, and `name` is for messages. To find none is an error. */
[[nodiscard]] int ws_arrangement_lines(const ws_arrangement *arrangement, const char *name,
                                       const char *track, ws_score_lines *lines, ws_error *error);

#endif
