#include "output/playlist.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

void ws_playlist_start(FILE *stream) {
    (void)fputs("#EXTM3U\n", stream);
}

static void write_uri(FILE *stream, const char *path) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/-._";
    (void)fputs("file://", stream);
    for (; *path; path++) {
        (void)fprintf(stream, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    }
}

int ws_playlist_add(FILE *stream, const whosings_track *track, ws_error *error) {
    WS_FREED char *label =
        ws_text_format("%s%s%s", track->artist ? track->artist : "", track->artist ? " - " : "",
                       track->title ? track->title : ws_path_name(track->path));
    WS_FREED char *one_line = label ? ws_text_printable(label) : nullptr;
    WS_FREED char *printable_path = ws_text_printable(track->path);
    if (!one_line || !printable_path) {
        return ws_fail_memory(error);
    }
    (void)fprintf(stream, "#EXTINF:%ld,%s\n", lround(track->duration_s), one_line);
    if (track->number) {
        (void)fprintf(stream, "#EXTVLCOPT:start-time=%s\n#EXTVLCOPT:stop-time=%s\n",
                      ws_format_short_number(track->start_s, 3).text,
                      ws_format_short_number(track->start_s + track->duration_s, 3).text);
    }
    /* A path that is not one line of UTF-8 can only be given as a URI. */
    if (strcmp(printable_path, track->path) == 0) {
        (void)fputs(track->path, stream);
    } else {
        write_uri(stream, track->path);
    }
    (void)fputc('\n', stream);
    return 0;
}
