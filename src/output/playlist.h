/* Extended M3U playlists, in UTF-8. The caller checks the stream for errors. */
#ifndef WS_OUTPUT_PLAYLIST_H
#define WS_OUTPUT_PLAYLIST_H

#include "base/error.h"

#include <stdio.h>

void ws_playlist_start(FILE *stream);
/* `path` is absolute. The tags may be null. */
[[nodiscard]] int ws_playlist_add(FILE *stream, const char *path, const char *artist,
                                  const char *title, double duration_s, ws_error *error);

#endif
