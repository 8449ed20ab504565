/* What a person reads at the end of a command that takes in a whole collection. Past a screenful of
 * inputs, it stands in for the table's rows, and for all but the first warnings. JSON and CSV are
 * left as they are. */
#ifndef WS_JOBS_RECAP_H
#define WS_JOBS_RECAP_H

#include "base/labels.h"
#include "output/record.h"
#include "output/sink.h"

constexpr size_t WS_SCREENFUL = 20;

/* Starts zeroed. */
typedef struct {
    ws_labels outcomes; /* a status, with any reason */
    WS_ARRAY(size_t) counts;
    ws_labels singers;
    size_t record_count, warning_count;
} ws_recap;

[[nodiscard]] int ws_recap_add(ws_recap *recap, ws_record *record, ws_error *error);
/* `noun` is what a record is of, such as "track". */
[[nodiscard]] int ws_recap_write(const ws_recap *recap, const char *noun, bool has_rows,
                                 ws_sink *sink, ws_error *error);
void ws_recap_free(ws_recap *recap);

#endif
