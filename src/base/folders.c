#include "base/folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int ws_make_folders_for(const char *path, mode_t mode) {
    char *copy = strdup(path);
    int result = copy ? 0 : -1;
    for (char *slash = copy; !result && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        result = mkdir(copy, mode) && errno != EEXIST ? -1 : 0;
        *slash = '/';
    }
    free(copy);
    return result;
}
