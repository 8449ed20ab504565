#include "base/paths.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

char *ws_path_resolved(const char *given) {
    char *absolute = nullptr;
    if (*given == '/') {
        absolute = strdup(given);
    } else {
        char *here = realpath(".", nullptr);
        absolute = here ? ws_text_format("%s/%s", here, given) : nullptr;
        free(here);
    }
    for (size_t end = absolute ? strlen(absolute) : 0; end > 1 && absolute[end - 1] == '/';) {
        absolute[--end] = 0;
    }
    /* Resolves the longest start of it that exists, so that a missing folder keeps its name. */
    for (size_t length = absolute ? strlen(absolute) : 0; length; length--) {
        const char held = absolute[length];
        if (held && held != '/') {
            continue;
        }
        absolute[length] = 0;
        char *start = realpath(absolute, nullptr);
        absolute[length] = held;
        if (start) {
            char *path = ws_text_format("%s%s", start, absolute + length);
            free(start);
            free(absolute);
            return path;
        }
    }
    return absolute;
}

bool ws_file_is_gone(const char *path) {
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool ws_path_is_under(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

/* An unplugged disk leaves its mount point empty. */
static bool is_missing_or_empty(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return errno == ENOENT || errno == ENOTDIR;
    }
    const struct dirent *entry = nullptr;
    while ((entry = readdir(listing)) && entry->d_name[0] == '.') {
    }
    closedir(listing);
    return !entry;
}

size_t ws_missing_folder_length(const char *path) {
    char folder[PATH_MAX];
    av_strlcpy(folder, path, sizeof folder);
    size_t length = 0;
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = 0;
        if (!is_missing_or_empty(folder)) {
            break;
        }
        length = (size_t)(slash - folder);
    }
    return length;
}
