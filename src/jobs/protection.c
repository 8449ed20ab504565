#include "jobs/protection.h"

#include "store/sources.h"

#include <limits.h>
#include <stdcountof.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char INPUT[] = "an input or the database";
static const char TRACK[] = "an indexed track";
static const char SOURCE[] = "the source of an enrolled recording";

static int compare_files(const void *a, const void *b) {
    const ws_protected_file *first = a;
    const ws_protected_file *second = b;
    return first->device != second->device
               ? (first->device > second->device ? 1 : -1)
               : (first->inode > second->inode) - (first->inode < second->inode);
}

[[nodiscard]] static int add_found(ws_protection *protection, const struct stat *info,
                                   const char *role, ws_error *error) {
    return ws_array_push(&protection->files,
                         ((ws_protected_file){info->st_dev, info->st_ino, role}), error);
}

[[nodiscard]] static int add_path(ws_protection *protection, const char *path, const char *role,
                                  ws_error *error) {
    struct stat info;
    return path && stat(path, &info) == 0 ? add_found(protection, &info, role, error) : 0;
}

int ws_protect_path(ws_protection *protection, const char *path, ws_error *error) {
    return add_path(protection, path, INPUT, error);
}

int ws_protect_input(ws_protection *protection, const ws_input *input, ws_error *error) {
    struct stat info;
    if (input->kind == WS_INPUT_DESCRIPTOR && fstat(input->descriptor, &info) == 0) {
        return add_found(protection, &info, INPUT, error);
    }
    const char *const paths[] = {input->kind == WS_INPUT_PATH ? input->name : nullptr,
                                 input->mix.accompaniment, input->pitch, input->notes,
                                 input->score};
    for (size_t i = 0; i < countof(paths); i++) {
        WS_TRY(ws_protect_path(protection, paths[i], error));
    }
    return 0;
}

[[nodiscard]] static int add_source(void *context, const char *path, bool is_track,
                                    ws_error *error) {
    ws_protection *protection = context;
    if (*path != '/' && !ws_strings_keep(&protection->relative_sources, strdup(path))) {
        return ws_fail_memory(error);
    }
    return add_path(protection, path, is_track ? TRACK : SOURCE, error);
}

int ws_protect_collection(ws_protection *protection, const char *database, const ws_cancel *cancel,
                          ws_error *error) {
    ws_error cause;
    ws_store *store;
    int status = ws_store_open(database, cancel, &store, &cause);
    status = status ? status : ws_store_each_source(store, add_source, protection, &cause);
    ws_store_close(store);
    if (status == WHOSINGS_ERROR_DATABASE) {
        protection->database_failure = cause;
        return 0;
    }
    return status ? ws_fail(error, status, "%s", cause.message) : 0;
}

void ws_protection_seal(ws_protection *protection) {
    if (protection->files.count) {
        qsort(protection->files.items, protection->files.count, sizeof(ws_protected_file),
              compare_files);
    }
}

void ws_protection_free(ws_protection *protection) {
    ws_array_free(&protection->files);
    ws_strings_free(&protection->relative_sources);
}

/* Whether `source` could have led to `path` from some other working folder. A file of the same
 * name could be it, unless the source leads to another from here and the folders differ too. */
static bool may_be_source(const char *path, const char *source) {
    if (strcmp(ws_path_name(path), ws_path_name(source)) != 0) {
        return false;
    }
    char whole[PATH_MAX];
    if (access(source, F_OK) || !realpath(path, whole)) {
        return true;
    }
    const char *tail = source + strspn(source, "./");
    return strlen(whole) >= strlen(tail) && strcmp(whole + strlen(whole) - strlen(tail), tail) == 0;
}

[[nodiscard]] static int refuse(const char *path, const char *role, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_OUTPUT, "%s is %s, so no output may replace it", path,
                   role);
}

int ws_protection_check(const ws_protection *protection, const char *path, ws_error *error) {
    struct stat info;
    if (stat(path, &info) || !S_ISREG(info.st_mode)) {
        return 0;
    }
    const ws_protected_file *known =
        protection->files.count
            ? bsearch(&(ws_protected_file){.device = info.st_dev, .inode = info.st_ino},
                      protection->files.items, protection->files.count, sizeof *known,
                      compare_files)
            : nullptr;
    if (known) {
        return refuse(path, known->role, error);
    }
    for (size_t i = 0; i < protection->relative_sources.count; i++) {
        if (may_be_source(path, protection->relative_sources.items[i])) {
            return refuse(path, "named like the source of an enrolled recording", error);
        }
    }
    bool is_database = false;
    WS_TRY(ws_store_recognise(path, &is_database, error));
    if (is_database) {
        return refuse(path, "a whosings database", error);
    }
    return protection->database_failure.code
               ? ws_fail(error, WHOSINGS_ERROR_OUTPUT,
                         "%s is not replaced, since it may be indexed or enrolled, and %s", path,
                         protection->database_failure.message)
               : 0;
}
