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

int ws_playlist_add(FILE *stream, const char *path, const char *artist, const char *title,
                    double duration_s, ws_error *error) {
    char *label = ws_text_format("%s%s%s", artist ? artist : "", artist ? " - " : "",
                                 title ? title : ws_path_name(path));
    char *one_line = label ? ws_text_printable(label) : nullptr;
    char *printable_path = ws_text_printable(path);
    const int status = one_line && printable_path ? 0 : ws_fail_memory(error);
    if (!status) {
        (void)fprintf(stream, "#EXTINF:%ld,%s\n", lround(duration_s), one_line);
        /* A path that is not one line of UTF-8 can only be given as a URI. */
        if (strcmp(printable_path, path) == 0) {
            (void)fputs(path, stream);
        } else {
            write_uri(stream, path);
        }
        (void)fputc('\n', stream);
    }
    free(label);
    free(one_line);
    free(printable_path);
    return status;
}
