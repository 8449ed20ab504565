/* CSV as in RFC 4180, with LF endings. */
#ifndef WS_OUTPUT_CSV_ROWS_H
#define WS_OUTPUT_CSV_ROWS_H

#include "output/sink.h"
#include "output/view.h"

/* One cell of users' text. What a spreadsheet would run as a formula gets an apostrophe before it,
 * and control characters are spelled \xNN. */
[[nodiscard]] int ws_write_csv_text(ws_sink *sink, const char *text, ws_error *error);

void ws_write_csv_header(ws_sink *sink, const ws_view *view);
[[nodiscard]] int ws_write_csv_rows(ws_sink *sink, const ws_view *view, const ws_record *record,
                                    ws_error *error);

#endif
