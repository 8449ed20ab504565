/* The lines that one person could sing from an arrangement. */
#ifndef WS_SCORE_LINES_H
#define WS_SCORE_LINES_H

#include "score/arrangement.h"

constexpr int WS_LINE_NAME_SIZE = 32;

typedef struct {
    size_t part_number; /* from 1 */
    char part_name[WS_PART_NAME_SIZE];
    char name[WS_LINE_NAME_SIZE]; /* such as "lower"; empty if its part has one line */
    ws_notes notes;               /* which never overlap */
} ws_score_line;

typedef WS_ARRAY(ws_score_line) ws_score_lines;

/* Appends the lines of one part, from the top, and none that is the same as another. A part with
 * no lyrics takes `words`. */
[[nodiscard]] int ws_part_lines(const ws_score_part *part, size_t number, const ws_notes *words,
                                ws_score_lines *lines, ws_error *error);
void ws_score_lines_free(ws_score_lines *lines);

#endif
