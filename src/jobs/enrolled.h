/* The features of every enrolled recording: from the database's cache if the describer has one, and
 * otherwise from the stored audio. What had to be computed for a cache is written back, unless the
 * database is read-only. */
#ifndef WS_JOBS_ENROLLED_H
#define WS_JOBS_ENROLLED_H

#include "base/hash.h"
#include "singer/method.h"
#include "store/recordings.h"

typedef struct {
    int64_t id;
    ws_hash content_hash;
    int64_t singer_id;
    const char *singer; /* one pointer for all of a singer's recordings */
    size_t song;
    bool was_cached;
    ws_features features;
} ws_enrolled_recording;

/* Starts zeroed, but for `only`. */
typedef struct {
    const ws_singer_ids *only; /* the singers to load, or null for all */
    WS_ARRAY(ws_enrolled_recording) recordings;
    ws_strings names;
    /* The recordings in which the listener hears a voice, and their singers. */
    ws_training_set set;
    WS_ARRAY(ws_example) examples;
    WS_ARRAY(const char *) singer_names;
} ws_enrolled;

/* Free it also after a failure. */
[[nodiscard]] int ws_enrolled_load(ws_enrolled *enrolled, ws_store *store,
                                   const ws_listener *listener, int thread_count,
                                   const ws_cancel *cancel, ws_error *error);
void ws_enrolled_free(ws_enrolled *enrolled);

#endif
