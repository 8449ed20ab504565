#include "audio/source.h"

#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int CHUNK_SIZE = 1 << 16;
constexpr int CANCEL_POLL_MS = 100;
constexpr int MAX_PIPE_GIB = 32;

struct ws_source {
    const ws_input *input;
    int opened;    /* what we opened from a path, or -1 */
    int pipe;      /* what is still to be read forwards, or -1 */
    ws_spool copy; /* of a pipe that is not live */
    int file;      /* what is read at offsets, or -1 */
    int64_t first_offset;
    int64_t size; /* so far, for a pipe */
};

[[nodiscard]] static int fail_system(const ws_source *source, const char *action, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s cannot be %s: %s", source->input->name, action,
                   strerror(errno));
}

[[nodiscard]] static int add_to_copy(ws_source *source, const void *bytes, size_t count,
                                     ws_error *error) {
    if (ws_spool_append(&source->copy, bytes, count)) {
        return fail_system(source, "copied to a temporary file", error);
    }
    source->file = source->copy.descriptor;
    source->size = source->copy.size;
    return 0;
}

[[nodiscard]] static int attach(ws_source *source, ws_error *error) {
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
    return input->is_live ? 0 : add_to_copy(source, "", 0, error);
}

static bool is_held(const ws_input *input) {
    return input->kind == WS_INPUT_BYTES || input->kind == WS_INPUT_EXTENT;
}

static ws_source source_for(const ws_input *input) {
    const bool is_extent = input->kind == WS_INPUT_EXTENT;
    return (ws_source){input,
                       .opened = -1,
                       .pipe = -1,
                       .file = is_extent ? input->descriptor : -1,
                       .first_offset = is_extent ? input->offset : 0,
                       .size = (int64_t)input->size};
}

int ws_source_open(const ws_input *input, ws_source **result, ws_error *error) {
    *result = nullptr;
    if (input->kind == WS_INPUT_SAMPLES) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is samples, not a file", input->name);
    }
    ws_source *source = malloc(sizeof *source);
    if (!source) {
        return ws_fail_memory(error);
    }
    *source = source_for(input);
    const int status = is_held(input) ? 0 : attach(source, error);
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
    ws_spool_close(&source->copy);
    free(source);
}

bool ws_source_can_seek(const ws_source *source) {
    return source->file >= 0 || source->input->kind == WS_INPUT_BYTES;
}

[[nodiscard]] static int read_pipe(ws_source *source, void *bytes, size_t capacity, size_t *count,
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

[[nodiscard]] static int copy_pipe_past(ws_source *source, int64_t offset, ws_error *error) {
    while (source->pipe >= 0 && source->size <= offset) {
        char chunk[CHUNK_SIZE];
        size_t count;
        WS_TRY(read_pipe(source, chunk, sizeof chunk, &count, error));
        WS_TRY(add_to_copy(source, chunk, count, error));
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
    capacity = WS_MIN(capacity, (size_t)(source->size - offset));
    if (source->input->kind == WS_INPUT_BYTES) {
        memcpy(bytes, (const char *)source->input->bytes + offset, capacity);
        *count = capacity;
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

int ws_input_hold(const ws_input *input, ws_source **source, ws_input *held, ws_error *error) {
    *source = nullptr;
    *held = *input;
    if (input->kind != WS_INPUT_DESCRIPTOR) {
        return 0;
    }
    int64_t size = 0;
    WS_TRY(ws_source_open(input, source, error));
    WS_TRY(ws_source_size(*source, &size, error));
    held->kind = WS_INPUT_EXTENT;
    held->descriptor = (*source)->file;
    held->offset = (*source)->first_offset;
    held->size = (size_t)size;
    return 0;
}

ws_input_head ws_input_peek(const ws_input *input) {
    ws_input_head head = {};
    if (is_held(input)) {
        ws_source source = source_for(input);
        (void)ws_source_read(&source, 0, head.bytes, sizeof head.bytes, &head.size, nullptr);
    }
    return head;
}

[[nodiscard]] static int read_to_end(ws_source *source, size_t limit_mib, ws_bytes *bytes,
                                     ws_error *error) {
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
