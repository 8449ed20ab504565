#include "base/file.h"

#include "base/folders.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Long writes on page boundaries halve the kernel's time for a stem. */
constexpr int BUFFER_SIZE = 1 << 17;

[[nodiscard]] static int fail_writing(const char *path, ws_error *error) {
    // NOLINTNEXTLINE(clang-analyzer-unix.Errno): a good fclose leaves an earlier write's errno
    if (errno == EEXIST) {
        return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "%s already exists; --force replaces it",
                       path);
    }
    return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "%s cannot be written: %s", path, strerror(errno));
}

[[nodiscard]] static int check_place(const char *path, bool may_replace, ws_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "%s exists and is not an ordinary file", path);
    }
    if (!may_replace && lstat(path, &info) == 0) {
        errno = EEXIST;
        return fail_writing(path, error);
    }
    return ws_make_folders_for(path, 0777) ? fail_writing(path, error) : 0;
}

int ws_file_create(const char *path, bool may_replace, ws_file *file, ws_error *error) {
    *file = (ws_file){};
    WS_TRY(check_place(path, may_replace, error));
    /* Not mkstemp, whose files are private whatever the umask. */
    unsigned long long unique;
    if (getentropy(&unique, sizeof unique)) {
        return fail_writing(path, error);
    }
    file->may_replace = may_replace;
    file->path = strdup(path);
    file->temporary_path =
        ws_text_format("%.*s.whosings-%016llx", (int)(ws_path_name(path) - path), path, unique);
    file->buffer = malloc(BUFFER_SIZE);
    file->stream = file->path && file->temporary_path && file->buffer
                       ? fopen(file->temporary_path, "wbxe")
                       : nullptr;
    if (!file->stream || setvbuf(file->stream, file->buffer, _IOFBF, BUFFER_SIZE)) {
        return ws_file_close(file, fail_writing(path, error), error);
    }
    return 0;
}

int ws_file_create_in_memory(char **bytes, size_t *size, ws_file *file, ws_error *error) {
    *file = (ws_file){open_memstream(bytes, size), .path = strdup("the output")};
    return file->stream && file->path ? 0 : ws_file_close(file, ws_fail_memory(error), error);
}

static int move_into_place(const ws_file *file) {
    if (!file->may_replace) {
        const int result =
            renameat2(AT_FDCWD, file->temporary_path, AT_FDCWD, file->path, RENAME_NOREPLACE);
        /* Network file systems lack the flag. The check at creation stands in for it there. */
        if (result == 0 || errno != EINVAL) {
            return result;
        }
    }
    return rename(file->temporary_path, file->path);
}

int ws_file_close(ws_file *file, int status, ws_error *error) {
    if (file->stream) {
        const bool has_failed = ferror(file->stream);
        /* A writer that knows only the stream cannot name the file. */
        const bool needs_cause = !status || (has_failed && status == WHOSINGS_ERROR_OUTPUT);
        if ((fclose(file->stream) || has_failed) && needs_cause) {
            status = fail_writing(file->path, error);
        }
        if (!status && file->temporary_path && move_into_place(file)) {
            status = fail_writing(file->path, error);
        }
        if (status && file->temporary_path) {
            unlink(file->temporary_path);
        }
    }
    free(file->path);
    free(file->temporary_path);
    free(file->buffer);
    *file = (ws_file){};
    return status;
}
