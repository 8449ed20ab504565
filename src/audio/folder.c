#include "audio/folder.h"

#include "audio/decoder.h"

#include <errno.h>
#include <fts.h>
#include <libavutil/avstring.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These two lists only save time, and make a damaged recording an error and not an omission. A
 * file with any other extension, or none, is opened to see what it is. */
static const char AUDIO_EXTENSIONS[] = ".wav .flac .mp3 .m4a .aac .ogg .oga .opus .aif .aiff .caf "
                                       ".wma .ape .wv .tta .tak .mka .amr .webm";
static const char OTHER_EXTENSIONS[] =
    ".jpg .jpeg .png .gif .pdf .txt .nfo .log .cue .lrc .m3u .m3u8 .pls .csv .json .mid .midi .db";

bool ws_has_extension(const char *path, const char *extensions) {
    const char *extension = ws_path_extension(path);
    const size_t length = strlen(extension);
    for (const char *next = extensions; next && length; next = strchr(next + 1, '.')) {
        if (strcspn(next, " ") == length && av_strncasecmp(next, extension, length) == 0) {
            return true;
        }
    }
    return false;
}

bool ws_has_audio_extension(const char *path) {
    return ws_has_extension(path, AUDIO_EXTENSIONS);
}

static bool is_forbidden(const char *path) {
    return eaccess(path, R_OK) != 0 && errno == EACCES;
}

int ws_check_permission(const ws_input *input, ws_error *error) {
    return input->kind == WS_INPUT_PATH && is_forbidden(input->name)
               ? ws_fail(error, WHOSINGS_ERROR_INPUT, "%s cannot be read: %s", input->name,
                         strerror(EACCES))
               : 0;
}

static bool is_wanted(const FTSENT *entry, const char *extra_extensions) {
    const char *path = entry->fts_path;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        return true;
    }
    if (entry->fts_info != FTS_F && entry->fts_info != FTS_SLNONE && entry->fts_info != FTS_NS) {
        return false;
    }
    if (ws_has_audio_extension(path) || ws_has_extension(path, extra_extensions)) {
        return true;
    }
    if (ws_has_extension(path, OTHER_EXTENSIONS)) {
        return false;
    }
    if (is_forbidden(path)) {
        return true;
    }
    const ws_input input = {.name = path, .part.end_s = 1}; /* also if it is too long */
    ws_decoder *decoder;
    const int status = ws_decoder_open(&input, &decoder, nullptr);
    ws_decoder_close(decoder);
    return status != WHOSINGS_ERROR_INPUT;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

[[nodiscard]] static int add_entry(const FTSENT *entry, const char *folder, const ws_input *model,
                                   ws_inputs *inputs, ws_error *error) {
    ws_input input = *model;
    input.name = ws_strings_keep(&inputs->strings, strdup(entry->fts_path));
    if (!input.name) {
        return ws_fail_memory(error);
    }
    const char *below = input.name + strnlen(input.name, strlen(folder));
    input.relative_path = below + strspn(below, "/");
    return ws_array_push(inputs, input, error);
}

int ws_folder_list(const char *folder, const ws_input *model, const char *extra_extensions,
                   ws_inputs *inputs, ws_error *error) {
    char *const roots[] = {(char *)folder, nullptr};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    int status = 0;
    FTSENT *entry;
    while (walk && !status && (entry = fts_read(walk))) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (is_wanted(entry, extra_extensions)) {
            status = add_entry(entry, folder, model, inputs, error);
        }
        status = status ? status : ws_check_cancel(model->cancel, error);
    }
    if (!status && errno) {
        status =
            ws_fail(error, WHOSINGS_ERROR_INPUT, "%s cannot be read: %s", folder, strerror(errno));
    }
    if (walk) {
        fts_close(walk);
    }
    return status;
}

int ws_inputs_add(ws_inputs *inputs, ws_input given, const ws_input *model,
                  const char *extra_extensions, ws_error *error) {
    struct stat info;
    if (given.kind == WS_INPUT_PATH && stat(given.name, &info) == 0 && S_ISDIR(info.st_mode)) {
        return ws_folder_list(given.name, model, extra_extensions, inputs, error);
    }
    given.part = model->part;
    given.is_live = model->is_live;
    given.cancel = model->cancel;
    return ws_array_push(inputs, given, error);
}
