/* The singer-error report's first prototype (section 3.1): edit distance over notes. */
#ifndef WS_HUM_EDIT_H
#define WS_HUM_EDIT_H

#include "hum/matcher.h"
#include "notes/error_model.h"

/* `singer` may be null. */
[[nodiscard]] int ws_edit_match(ws_tune_lines tunes, const ws_notes *query,
                                const ws_error_model *singer, ws_tune_match *matches,
                                ws_error *error);

#endif
