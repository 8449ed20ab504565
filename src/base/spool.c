#include "base/spool.h"

#include "base/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int create(ws_spool *spool) {
    const char *folder = getenv("TMPDIR");
    char *path = ws_text_format("%s/whosings-XXXXXX", folder && *folder ? folder : P_tmpdir);
    spool->descriptor = path ? mkostemp(path, O_CLOEXEC) : -1;
    spool->is_open = spool->descriptor >= 0;
    const int result = spool->is_open ? unlink(path) : -1;
    free(path);
    return result;
}

int ws_spool_append(ws_spool *spool, const void *bytes, size_t size) {
    if (!spool->is_open && create(spool)) {
        return -1;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t length = write(spool->descriptor, (const char *)bytes + done, size - done);
        if (length < 0) {
            return -1;
        }
        done += (size_t)length;
        spool->size += length;
    }
    return 0;
}

void ws_spool_close(ws_spool *spool) {
    if (spool->is_open) {
        close(spool->descriptor);
    }
    *spool = (ws_spool){};
}
