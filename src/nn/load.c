#include "nn/load.h"

#include "base/text.h"
#include "nn/parse.h"

#include <dlfcn.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/file.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int MAX_FILE_SIZE = 256 << 20;

const char *const WS_NETWORK_NAMES[] = {"embedding", "encoder", "notes", "voice", nullptr};

/* See packaging/static_place.c. */
[[gnu::weak, gnu::visibility("hidden")]] extern const char whosings_static_place[];

[[nodiscard]] static int load_file(const char *path, ws_network **network, ws_error *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && (!S_ISREG(facts.st_mode) || facts.st_size > MAX_FILE_SIZE)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is not a whosings weight file", path);
    }
    uint8_t *bytes = nullptr;
    size_t size = 0;
    const int result = av_file_map(path, &bytes, &size, 0, nullptr);
    if (result < 0) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s cannot be read: %s", path,
                       strerror(-result));
    }
    const int status = ws_network_parse(bytes, size, path, network, error);
    av_file_unmap(bytes, size);
    return status;
}

static bool has_file(const char *folder, const char *name, char path[static PATH_MAX]) {
    struct stat facts;
    return snprintf(path, PATH_MAX, "%s/%s.weights", folder, name) < PATH_MAX &&
           lstat(path, &facts) == 0;
}

/* A folder with none of the library's weight files in it is a mistake, not a choice. */
static bool holds_weights(const char *folder) {
    char path[PATH_MAX];
    for (const char *const *name = WS_NETWORK_NAMES; *name; name++) {
        if (has_file(folder, *name, path)) {
            return true;
        }
    }
    return false;
}

[[nodiscard]] static int add_place(ws_strings *places, const char *folder, const char *relative,
                                   ws_error *error) {
    return ws_strings_keep(places, ws_text_format("%s/%s", folder, relative))
               ? 0
               : ws_fail_memory(error);
}

/* Beside the code, as in a build folder or a wheel; under the same prefix; and where it was built
 * to be installed. */
[[nodiscard]] static int list_places(ws_strings *places, ws_error *error) {
    char here[PATH_MAX] = "";
    Dl_info symbol;
    struct link_map *object = nullptr;
    const bool is_library =
        dladdr1(WS_NETWORK_NAMES, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
    if (is_library ? dlinfo(object, RTLD_DI_ORIGIN, here) == 0
                   : readlink("/proc/self/exe", here, sizeof here - 1) > 0) {
        const char *folder = is_library ? here : av_dirname(here);
        WS_TRY(add_place(places, folder, "models", error));
        static const char *const ways[] = {WS_MODELS_FROM_PROGRAM, WS_MODELS_FROM_LIBRARY};
        WS_TRY(add_place(places, folder, ways[is_library], error));
    }
    if (whosings_static_place) {
        av_strlcpy(here, whosings_static_place, sizeof here);
        WS_TRY(add_place(places, av_dirname(here), "models", error));
    }
    return ws_strings_keep(places, strdup(WS_INSTALLED_MODELS)) ? 0 : ws_fail_memory(error);
}

int ws_network_load(const char *folder, const char *name, ws_network **network, ws_error *error) {
    char path[PATH_MAX];
    if (folder && (has_file(folder, name, path) || !holds_weights(folder))) {
        return load_file(path, network, error);
    }
    WS_SCOPED(ws_strings_free) ws_strings places = {};
    WS_TRY(list_places(&places, error));
    char looked[sizeof error->message] = "";
    for (size_t i = 0; i < places.count; i++) {
        if (has_file(places.items[i], name, path)) {
            return load_file(path, network, error);
        }
        av_strlcatf(looked, sizeof looked, "%s%s", i ? " or " : "", places.items[i]);
    }
    return ws_fail(error, WHOSINGS_ERROR_MODEL,
                   "the weights are not installed: there is no %s.weights in %s; install the "
                   "package whosings-models, or name their folder with --models",
                   name, looked);
}
