#include "catalog/albums.h"

#include "audio/folder.h"

#include <dirent.h>
#include <libavutil/avstring.h>

typedef struct {
    const ws_observer *observer;
    ws_albums *albums;
    const char *folder; /* the start of a path, to its last slash */
    size_t folder_length;
    size_t first_sheet; /* of this folder */
    ws_strings names;   /* of this folder's sheets */
    ws_strings others;  /* of its other files */
} finder;

static void free_finder(finder *own) {
    ws_strings_free(&own->names);
    ws_strings_free(&own->others);
}

static int in_byte_order(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

[[nodiscard]] static int list_names(finder *own, DIR *listing, ws_error *error) {
    for (const struct dirent *entry; (entry = readdir(listing));) {
        ws_strings *list = ws_has_extension(entry->d_name, ".cue") ? &own->names : &own->others;
        if (entry->d_name[0] != '.' && !ws_strings_keep(list, strdup(entry->d_name))) {
            return ws_fail_memory(error);
        }
    }
    if (own->names.count) {
        qsort((void *)own->names.items, own->names.count, sizeof(char *), in_byte_order);
    }
    return 0;
}

static char *path_of(const finder *own, const char *name) {
    return ws_text_format("%.*s%s", (int)own->folder_length, own->folder, name);
}

[[nodiscard]] static int read_sheet(finder *own, const char *name, ws_error *error) {
    WS_FREED char *path = path_of(own, name);
    WS_TRY(path ? ws_array_append(&own->albums->sheets, nullptr, 1, error) : ws_fail_memory(error));
    ws_cue_sheet *sheet = &own->albums->sheets.items[own->albums->sheets.count - 1];
    ws_error cause;
    const int status = ws_cue_read(path, sheet, &cause);
    if (status == WHOSINGS_ERROR_INPUT) {
        ws_say(own->observer, WHOSINGS_WARNING, "%s, so the sheet was not used", cause.message);
        ws_cue_free(sheet);
        return 0;
    }
    return status ? ws_fail(error, status, "%s", cause.message) : 0;
}

[[nodiscard]] static int enter_folder(finder *own, const char *path, ws_error *error) {
    const size_t length = (size_t)(ws_path_name(path) - path);
    if (own->folder && length == own->folder_length && strncmp(path, own->folder, length) == 0) {
        return 0;
    }
    free_finder(own);
    own->folder = path;
    own->folder_length = length;
    own->first_sheet = own->albums->sheets.count;
    WS_FREED char *folder = path_of(own, ".");
    DIR *listing = folder ? opendir(folder) : nullptr;
    if (!listing) {
        return folder ? 0 : ws_fail_memory(error);
    }
    const int status = list_names(own, listing, error);
    closedir(listing);
    WS_TRY(status);
    for (size_t i = 0; i < own->names.count; i++) {
        WS_TRY(read_sheet(own, own->names.items[i], error));
    }
    return 0;
}

static bool has_stem_of(const char *name, const char *other) {
    const size_t length = (size_t)(ws_path_extension(name) - name);
    return ws_path_extension(other) == other + length && av_strncasecmp(name, other, length) == 0;
}

/* How well some of a sheet's tracks fit a file, or 0. A sheet often names the WAV file that
 * the album was ripped to, or was renamed along with the album. */
static int fit(const char *sheet_name, const ws_cue_sheet *sheet, const ws_album *album,
               const char *name) {
    if (av_strcasecmp(album->items->file, name) == 0) {
        return 3;
    }
    if (has_stem_of(album->items->file, name)) {
        return 2;
    }
    const size_t length = (size_t)(ws_path_extension(sheet_name) - sheet_name);
    return album->count == sheet->tracks.count &&
           (has_stem_of(sheet_name, name) ||
            (strlen(name) == length && strncmp(sheet_name, name, length) == 0));
}

/* Of the sheet with this name, or with null, of the one that fits best. */
static ws_album album_for(const finder *own, const char *name, const char *only_sheet) {
    ws_album best = {};
    int best_fit = 0;
    for (size_t s = 0; s < own->names.count; s++) {
        const ws_cue_sheet *sheet = &own->albums->sheets.items[own->first_sheet + s];
        const bool counts = !only_sheet || strcmp(only_sheet, own->names.items[s]) == 0;
        for (size_t first = 0, end = 0; counts && first < sheet->tracks.count; first = end) {
            const ws_cue_track *tracks = sheet->tracks.items;
            while (end < sheet->tracks.count && tracks[end].file == tracks[first].file) {
                end++;
            }
            const ws_album album = {tracks + first, end - first};
            const int found = fit(own->names.items[s], sheet, &album, name);
            best = found > best_fit ? album : best;
            best_fit = WS_MAX(best_fit, found);
        }
    }
    return best;
}

[[nodiscard]] static int add_file(finder *own, ws_inputs *found, ws_input input, ws_album album,
                                  ws_error *error) {
    WS_TRY(ws_array_push(&own->albums->list, album.count > 1 ? album : (ws_album){}, error));
    return ws_array_push(found, input, error);
}

/* A sheet that leads to no file stays, to get its error in its turn. */
[[nodiscard]] static int add_sheets_files(finder *own, ws_inputs *inputs, ws_inputs *found,
                                          const ws_input *sheet, ws_error *error) {
    const size_t count_before = found->count;
    qsort((void *)own->others.items, own->others.count, sizeof(char *), in_byte_order);
    for (size_t i = 0; i < own->others.count; i++) {
        const ws_album album = album_for(own, own->others.items[i], ws_path_name(sheet->name));
        if (album.count && ws_has_audio_extension(own->others.items[i])) {
            ws_input input = *sheet;
            input.name = ws_strings_keep(&inputs->strings, path_of(own, own->others.items[i]));
            WS_TRY(input.name ? add_file(own, found, input, album, error) : ws_fail_memory(error));
        }
    }
    return found->count > count_before ? 0 : add_file(own, found, *sheet, (ws_album){}, error);
}

int ws_albums_find(ws_inputs *inputs, const ws_observer *observer, ws_albums *albums,
                   ws_error *error) {
    WS_SCOPED(free_finder) finder own = {observer, .albums = albums};
    WS_SCOPED(ws_inputs_free) ws_inputs found = {};
    for (const ws_input *input = inputs->items; input < inputs->items + inputs->count; input++) {
        WS_TRY(enter_folder(&own, input->name, error));
        WS_TRY(ws_has_extension(input->name, ".cue") && own.others.count
                   ? add_sheets_files(&own, inputs, &found, input, error)
                   : add_file(&own, &found, *input,
                              album_for(&own, ws_path_name(input->name), nullptr), error));
    }
    inputs->count = 0;
    return ws_array_append(inputs, found.items, found.count, error);
}

void ws_albums_free(ws_albums *albums) {
    for (size_t i = 0; i < albums->sheets.count; i++) {
        ws_cue_free(&albums->sheets.items[i]);
    }
    ws_array_free(&albums->sheets);
    ws_array_free(&albums->list);
}
