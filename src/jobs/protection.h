/* The files that no output may replace, even with --force: the job's inputs, the tracks and
 * recordings that its database refers to, and any whosings database. */
#ifndef WS_JOBS_PROTECTION_H
#define WS_JOBS_PROTECTION_H

#include "audio/input.h"

#include <sys/types.h>

typedef struct {
    dev_t device;
    ino_t inode;
    const char *role; /* for the message */
} ws_protected_file;

/* A zeroed one protects only databases. */
typedef struct {
    WS_ARRAY(ws_protected_file) files;
    /* A recording's source is kept as it was typed, in a working folder that is not known. */
    ws_strings relative_sources;
    ws_error database_failure; /* why its files are not known, if it has a code */
} ws_protection;

/* `path` may be null, or name nothing. */
[[nodiscard]] int ws_protect_path(ws_protection *protection, const char *path, ws_error *error);
[[nodiscard]] int ws_protect_input(ws_protection *protection, const ws_input *input,
                                   ws_error *error);
/* A database that cannot be read is no failure here, but then nothing may be replaced. */
[[nodiscard]] int ws_protect_collection(ws_protection *protection, const char *database,
                                        const ws_cancel *cancel, ws_error *error);
/* Comes between the last of those and the first check. */
void ws_protection_seal(ws_protection *protection);
void ws_protection_free(ws_protection *protection);

/* Fails if an output at `path` would replace such a file. For any thread. */
[[nodiscard]] int ws_protection_check(const ws_protection *protection, const char *path,
                                      ws_error *error);

#endif
