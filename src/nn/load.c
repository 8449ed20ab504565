#include "nn/load.h"

#include "nn/embedded.h"
#include "nn/parse.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int MAX_FILE_SIZE = 256 << 20;

[[nodiscard]] static int load_file(const char *path, ws_network **network, ws_error *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && (!S_ISREG(facts.st_mode) || facts.st_size > MAX_FILE_SIZE)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is not a whosings weight file", path);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s cannot be read: %s", path, strerror(errno));
    }
    void *bytes = malloc((size_t)facts.st_size + 1);
    int status = bytes ? ws_network_parse(bytes, fread(bytes, 1, (size_t)facts.st_size, file), path,
                                          network, error)
                       : ws_fail_memory(error);
    free(bytes);
    (void)fclose(file);
    return status;
}

/* A folder with none of the library's weight files in it is a mistake, not a choice. */
static bool holds_weights(const char *folder) {
    for (const ws_weight_file *file = ws_built_in_weights; file->name; file++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s.weights", folder, file->name);
        if (access(path, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

int ws_network_load(const char *folder, const char *name, ws_network **network, ws_error *error) {
    char path[PATH_MAX];
    struct stat facts;
    if (folder) {
        (void)snprintf(path, sizeof path, "%s/%s.weights", folder, name);
        if (lstat(path, &facts) == 0 || !holds_weights(folder)) {
            return load_file(path, network, error);
        }
    }
    (void)snprintf(path, sizeof path, "models/%s.weights", name);
    for (const ws_weight_file *file = ws_built_in_weights; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            return ws_network_parse_built_in(file->bytes, file->size, path, network, error);
        }
    }
    return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is not built in", path);
}
