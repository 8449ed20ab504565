/* Tunes from files and from the database, and searching them, for the commands about humming. */
#ifndef WS_JOBS_TUNES_H
#define WS_JOBS_TUNES_H

#include "hum/index.h"
#include "jobs/tune_file.h"

typedef struct {
    const char *name;
    ws_error_model errors;
} ws_known_singer;

/* Starts zeroed. Threads may share one once it is open and its index is prepared. */
typedef struct {
    const ws_job *job;
    ws_transcriber transcriber;
    ws_tune_index index;
    WS_ARRAY(ws_known_singer) singers;
} ws_tune_finder;

/* Takes the database's tunes, those of --tunes, and `more`, to which it appends. A file that fails
 * is reported and left out. Close the finder also after a failure. */
[[nodiscard]] int ws_tune_finder_open(ws_tune_finder *finder, ws_job *job, ws_inputs *more,
                                      ws_error *error);
void ws_tune_finder_close(ws_tune_finder *finder);

/* The caller frees `heard` and `matches`, which start zeroed, also after a failure. */
[[nodiscard]] int ws_tune_finder_search(const ws_tune_finder *finder, const ws_input *input,
                                        size_t top, ws_transcription *heard,
                                        ws_tune_matches *matches, ws_error *error);

#endif
