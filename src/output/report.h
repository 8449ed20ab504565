/* One HTML page that holds all that it shows and plays. report.html is its template. Users' text
 * reaches the page only inside its JSON, which its script shows only as text. */
#ifndef WS_OUTPUT_REPORT_H
#define WS_OUTPUT_REPORT_H

#include "output/report_picture.h"
#include "output/report_sound.h"
#include "output/sink.h"

[[nodiscard]] int ws_write_report(ws_sink *sink, const ws_record *facts,
                                  const ws_report_picture *picture, const ws_report_sound *sound,
                                  ws_error *error);

#endif
