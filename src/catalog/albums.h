/* Finds the cue sheets that lie beside the files to be indexed. */
#ifndef WS_CATALOG_ALBUMS_H
#define WS_CATALOG_ALBUMS_H

#include "audio/cue.h"
#include "base/observer.h"

/* A sheet's tracks in one file. There are none, or at least two. */
typedef struct {
    const ws_cue_track *items;
    size_t count;
} ws_album;

/* Starts zeroed. Free it also after a failure. */
typedef struct {
    WS_ARRAY(ws_album) list; /* for each input */
    WS_ARRAY(ws_cue_sheet) sheets;
} ws_albums;

/* An input that is itself a sheet is replaced by the files beside it that the sheet names. A sheet
 * that cannot be read gets a warning. */
[[nodiscard]] int ws_albums_find(ws_inputs *inputs, const ws_observer *observer, ws_albums *albums,
                                 ws_error *error);
void ws_albums_free(ws_albums *albums);

#endif
