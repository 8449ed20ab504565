/* Finds a recording among the enrolled ones. Its hash is enough on the machine that enrolled it.
 * Elsewhere the samples differ a little, so it is held against the audio that was kept. */
#ifndef WS_CATALOG_RECOGNITION_H
#define WS_CATALOG_RECOGNITION_H

#include "store/recordings.h"

/* What users call a recording: the start of its hash, so it is never used for another. */
typedef struct {
    char text[9];
} ws_recording_id;

ws_recording_id ws_recording_id_of(const char *content_hash);
bool ws_is_recording_id(const char *text);

/* The hashes under which the database has one recording. Starts zeroed. */
typedef WS_ARRAY(ws_hash) ws_copies;

/* The excerpt still has all of its pieces. */
[[nodiscard]] int ws_find_copies(ws_store *store, const char *source, const ws_excerpt *excerpt,
                                 ws_copies *copies, ws_error *error);

typedef struct {
    int64_t id;
    int64_t singer_id;
    ws_recording_id shown_id;
    bool has_same_source;
    bool is_of_format_1;
} ws_holder;

typedef WS_ARRAY(ws_holder) ws_holders;

/* Appends the recordings that have the excerpt's hash, or that of a copy. This is quick, so that it
 * can be asked inside a write. */
[[nodiscard]] int ws_find_holders(ws_store *store, const char *source, const ws_excerpt *excerpt,
                                  const ws_copies *copies, ws_holders *holders, ws_error *error);

#endif
