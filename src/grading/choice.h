/* The singing chooses the line. */
#ifndef WS_GRADING_CHOICE_H
#define WS_GRADING_CHOICE_H

#include "notes/align.h"
#include "score/lines.h"

/* Of lines that fit about equally, the first. Fills a zeroed alignment, to be released also after a
 * failure. */
[[nodiscard]] int ws_choose_line(const ws_notes *sung, const ws_score_lines *lines,
                                 ws_tolerance tolerance, size_t *chosen, ws_alignment *alignment,
                                 ws_error *error);

#endif
