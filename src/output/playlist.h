/* Extended M3U playlists, in UTF-8. The caller checks the stream for errors. */
#ifndef WS_OUTPUT_PLAYLIST_H
#define WS_OUTPUT_PLAYLIST_H

#include "base/error.h"

#include <stdio.h>
#include <whosings/catalog.h>

void ws_playlist_start(FILE *stream);
/* A track of a cue sheet gets its times as VLC takes them. */
[[nodiscard]] int ws_playlist_add(FILE *stream, const whosings_track *track, ws_error *error);

#endif
