/* Tunes in the database. Those whose names have one case fold are versions of one tune. */
#ifndef WS_STORE_TUNES_H
#define WS_STORE_TUNES_H

#include "notes/note.h"
#include "store/store.h"

typedef struct {
    const char *name;
    const char *kind; /* "midi" or "recording" */
    ws_notes notes;
} ws_tune_row;

/* The row lasts until the callback returns. */
typedef int ws_tune_visit(void *context, const ws_tune_row *tune, ws_error *error);

/* Inside a write. If the tune already has these notes, nothing changes and `*is_new` is false. */
[[nodiscard]] int ws_store_add_tune(ws_store *store, const ws_tune_row *tune, bool *is_new,
                                    ws_error *error);

/* Every version of every tune, in order of name. */
[[nodiscard]] int ws_store_each_tune(ws_store *store, ws_tune_visit *visit, void *context,
                                     ws_error *error);

/* A whole transaction: removes every version of all of them or, if one is not there, nothing. */
[[nodiscard]] int ws_store_remove_tunes(ws_store *store, const char *const *names, size_t count,
                                        ws_error *error);

#endif
