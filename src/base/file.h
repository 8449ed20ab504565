/* Output files that appear whole or not at all: each is written under a temporary name beside its
 * place, and then renamed. Commands use ws_job_create_file, which also protects the inputs. */
#ifndef WS_BASE_FILE_H
#define WS_BASE_FILE_H

#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream; /* can seek. Write errors need no check: the commit finds them */
    char *path;
    char *temporary_path;
    char *buffer;
    bool may_replace;
} ws_file;

/* Makes any missing folders. On failure, `file` is left zeroed. */
[[nodiscard]] int ws_file_create(const char *path, bool may_replace, ws_file *file,
                                 ws_error *error);

/* A file that is only in memory. Once it is closed, its bytes are the caller's to free. */
[[nodiscard]] int ws_file_create_in_memory(char **bytes, size_t *size, ws_file *file,
                                           ws_error *error);

/* Commits the file if `status` is 0, and otherwise discards it. Returns the first failure, so that
 * `return ws_file_close(&file, write_things(file.stream, error), error);` is the whole clean-up. A
 * zeroed file may be closed. */
[[nodiscard]] int ws_file_close(ws_file *file, int status, ws_error *error);

#endif
