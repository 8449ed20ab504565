/* Tunes from the database and from files, ready to be searched by humming. */
#ifndef WS_CATALOG_TUNE_FINDER_H
#define WS_CATALOG_TUNE_FINDER_H

#include "catalog/catalog.h"
#include "catalog/tune_file.h"
#include "hum/index.h"

typedef struct {
    const char *name;
    ws_error_model errors;
} ws_known_singer;

/* Starts zeroed. Threads may share one once its index is prepared. */
typedef struct {
    ws_tune_index index;
    WS_ARRAY(ws_known_singer) singers;
    ws_strings names;
} ws_tune_finder;

/* Tunes beside the database's. */
typedef struct {
    ws_inputs *files; /* may be null; it is appended to */
    const char *path; /* a file, a folder or a manifest, or null */
    double sar_db;    /* as for ws_input_at_sar */
} ws_more_tunes;

/* A file that fails is reported and left out. Close the finder also after a failure. */
[[nodiscard]] int ws_tune_finder_open(ws_tune_finder *finder, const ws_catalog *catalog,
                                      const ws_transcriber *transcriber, ws_more_tunes more,
                                      ws_error *error);
void ws_tune_finder_close(ws_tune_finder *finder);

/* Loads a singer's error model, for the matcher that uses one. The name may be null or unknown. */
[[nodiscard]] int ws_tune_finder_meet(ws_tune_finder *finder, ws_store *store, const char *singer,
                                      ws_error *error);

/* `singer` may be null. The caller frees `matches`, which start zeroed, also after a failure. */
[[nodiscard]] int ws_tune_finder_search(const ws_tune_finder *finder, const ws_transcription *heard,
                                        const char *singer, size_t top, ws_tune_matches *matches,
                                        ws_error *error);

#endif
