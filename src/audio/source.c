#include "audio/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    CANCEL_POLL_MS = 100,
    MAX_PIPE_GIB = 32
};

struct ws_source {
    const ws_input *input;
    int opened; /* what we opened from a path, or -1 */
    int pipe;   /* what is still to be read forwards, or -1 */
    int copy;   /* the temporary file, or -1 */
    int file;   /* what is read at offsets, or -1 */
    int64_t first_offset;
    int64_t size; /* so far, for a pipe */
};

static int fail_system(const ws_source *source, const char *action, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s cannot be %s: %s", source->input->name, action,
                   strerror(errno));
}

static int open_copy(ws_source *source, ws_error *error) {
    const char *folder = getenv("TMPDIR");
    char *path = ws_text_format("%s/whosings-XXXXXX", folder && *folder ? folder : P_tmpdir);
    if (!path) {
        return ws_fail_memory(error);
    }
    source->file = source->copy = mkostemp(path, O_CLOEXEC);
    const int status = source->copy < 0 || unlink(path)
                           ? fail_system(source, "copied to a temporary file", error)
                           : 0;
    free(path);
    return status;
}

static int attach(ws_source *source, ws_error *error) {
    const ws_input *input = source->input;
    int descriptor = input->descriptor;
    if (input->kind == WS_INPUT_PATH) {
        /* Without O_NONBLOCK, a named pipe with no writer could not be interrupted. */
        descriptor = source->opened = open(input->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (descriptor < 0 && errno == ENOENT) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s does not exist", input->name);
        }
    }
    struct stat info;
    if (descriptor < 0 || fstat(descriptor, &info)) {
        return fail_system(source, "opened", error);
    }
    if (S_ISDIR(info.st_mode) || isatty(descriptor)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is a %s, not a file", input->name,
                       S_ISDIR(info.st_mode) ? "folder" : "terminal");
    }
    if (S_ISREG(info.st_mode)) {
        source->file = descriptor;
        source->first_offset = lseek(descriptor, 0, SEEK_CUR);
        source->size = info.st_size - source->first_offset;
        return 0;
    }
    source->pipe = descriptor;
    return input->is_live ? 0 : open_copy(source, error);
}

int ws_source_open(const ws_input *input, ws_source **result, ws_error *error) {
    *result = NULL;
    if (input->kind == WS_INPUT_SAMPLES) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is samples, not a file", input->name);
    }
    ws_source *source = malloc(sizeof *source);
    if (!source) {
        return ws_fail_memory(error);
    }
    *source = (ws_source){input, -1, -1, -1, -1, .size = (int64_t)input->size};
    const int status = input->kind == WS_INPUT_BYTES ? 0 : attach(source, error);
    if (status) {
        ws_source_close(source);
        return status;
    }
    *result = source;
    return 0;
}

void ws_source_close(ws_source *source) {
    if (!source) {
        return;
    }
    if (source->opened >= 0) {
        close(source->opened);
    }
    if (source->copy >= 0) {
        close(source->copy);
    }
    free(source);
}

bool ws_source_can_seek(const ws_source *source) {
    return source->file >= 0 || source->input->kind == WS_INPUT_BYTES;
}

static int read_pipe(ws_source *source, void *bytes, size_t capacity, size_t *count,
                     ws_error *error) {
    *count = 0;
    while (source->pipe >= 0) {
        WS_TRY(ws_check_cancel(source->input->cancel, error));
        struct pollfd wait = {.fd = source->pipe, .events = POLLIN};
        if (poll(&wait, 1, CANCEL_POLL_MS) <= 0) {
            continue;
        }
        const ssize_t length = read(source->pipe, bytes, capacity);
        if (length > 0) {
            *count = (size_t)length;
            break;
        }
        if (length == 0) {
            source->pipe = -1;
        } else if (errno != EINTR && errno != EAGAIN) {
            return fail_system(source, "read", error);
        }
    }
    return 0;
}

static int copy_pipe_past(ws_source *source, int64_t offset, ws_error *error) {
    while (source->pipe >= 0 && source->size <= offset) {
        char chunk[CHUNK_SIZE];
        size_t count;
        WS_TRY(read_pipe(source, chunk, sizeof chunk, &count, error));
        for (size_t done = 0; done < count;) {
            const ssize_t length = write(source->copy, chunk + done, count - done);
            if (length < 0) {
                return fail_system(source, "copied to a temporary file", error);
            }
            done += (size_t)length;
        }
        source->size += (int64_t)count;
        if (source->size > (int64_t)MAX_PIPE_GIB << 30) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the %d GiB limit for a pipe",
                           source->input->name, MAX_PIPE_GIB);
        }
    }
    return 0;
}

int ws_source_read(ws_source *source, int64_t offset, void *bytes, size_t capacity, size_t *count,
                   ws_error *error) {
    *count = 0;
    if (!ws_source_can_seek(source)) {
        return read_pipe(source, bytes, capacity, count, error);
    }
    WS_TRY(copy_pipe_past(source, offset, error));
    if (offset >= source->size) {
        return 0;
    }
    if (source->input->kind == WS_INPUT_BYTES) {
        *count = WS_MIN(capacity, (size_t)(source->size - offset));
        memcpy(bytes, (const char *)source->input->bytes + offset, *count);
        return 0;
    }
    const ssize_t length =
        TEMP_FAILURE_RETRY(pread(source->file, bytes, capacity, source->first_offset + offset));
    if (length < 0) {
        return fail_system(source, "read", error);
    }
    *count = (size_t)length;
    return 0;
}

int ws_source_size(ws_source *source, int64_t *size, ws_error *error) {
    WS_TRY(copy_pipe_past(source, INT64_MAX, error));
    *size = source->size;
    return 0;
}

static int read_to_end(ws_source *source, size_t limit_mib, ws_bytes *bytes, ws_error *error) {
    size_t count;
    size_t offset = 0;
    do {
        if (WS_MAX(offset, (size_t)source->size) > limit_mib << 20) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %zu MiB",
                           source->input->name, limit_mib);
        }
        WS_TRY(ws_array_reserve(bytes, CHUNK_SIZE, error));
        WS_TRY(ws_source_read(source, (int64_t)offset, bytes->items + bytes->count, CHUNK_SIZE,
                              &count, error));
        bytes->count += count;
        offset += count;
    } while (count);
    return 0;
}

int ws_input_read_bytes(const ws_input *input, size_t limit_mib, ws_bytes *bytes, ws_error *error) {
    ws_source *source;
    WS_TRY(ws_source_open(input, &source, error));
    const int status = read_to_end(source, limit_mib, bytes, error);
    ws_source_close(source);
    return status;
}
