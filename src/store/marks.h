/* What users have said of who sings on the indexed tracks. */
#ifndef WS_STORE_MARKS_H
#define WS_STORE_MARKS_H

#include "base/text.h"
#include "store/store.h"

#include <stdint.h>

typedef struct {
    int64_t track_id;
    const char *name;
    bool sings;
    double at_s; /* a time at which the voice that was meant sings, or NaN */
} ws_mark;

/* Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_mark) list; /* in order of track */
    ws_strings names;
} ws_marks;

/* Those of one name, or with null all. Free them also after a failure. */
[[nodiscard]] int ws_store_read_marks(ws_store *store, const char *name, ws_marks *marks,
                                      ws_error *error);
void ws_marks_free(ws_marks *marks);
/* A track's marks stand together. Gives the first, and how many there are. */
const ws_mark *ws_marks_of(const ws_marks *marks, int64_t track_id, size_t *count);

/* Inside a write. */
[[nodiscard]] int ws_store_put_mark(ws_store *store, const ws_mark *mark, ws_error *error);
[[nodiscard]] int ws_store_remove_mark(ws_store *store, int64_t track_id, const char *name,
                                       ws_error *error);

#endif
