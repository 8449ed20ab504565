#include "catalog/tune_finder.h"

#include "audio/folder.h"
#include "store/note_errors.h"
#include "store/tunes.h"
#include "tables/manifest.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const ws_catalog *catalog;
    const ws_transcriber *transcriber;
    double sar_db;
    ws_tune_finder *finder;
    const ws_inputs *inputs;
    ws_tune_file *tunes;
} loading;

/* A failure becomes the tune's warning, and leaves it no notes. */
[[nodiscard]] static int load_file(void *context, size_t index, ws_error *error) {
    const loading *run = context;
    const ws_input input = ws_input_at_sar(&run->inputs->items[index], run->sar_db);
    ws_tune_file *tune = &run->tunes[index];
    const int status = ws_tune_file_read(run->transcriber, &input, nullptr, nullptr, tune, error);
    if (!ws_is_file_failure(status)) {
        return status;
    }
    ws_tune_file_free(tune);
    tune->warning = strdup(error->message);
    return tune->warning ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int index_file(void *context, size_t index, ws_error *error) {
    const loading *run = context;
    ws_tune_file *tune = &run->tunes[index];
    if (tune->warning) {
        ws_say(&run->catalog->observer, tune->name ? WHOSINGS_WARNING : WHOSINGS_FILE_ERROR, "%s",
               tune->warning);
    }
    if (tune->notes.count) {
        WS_TRY(ws_tune_index_add(&run->finder->index, tune->name, &tune->notes, error));
    } else if (tune->name) {
        ws_say(&run->catalog->observer, WHOSINGS_WARNING,
               "%s has no voice, so it is not among the tunes", run->inputs->items[index].name);
    }
    ws_tune_file_free(tune);
    return 0;
}

[[nodiscard]] static int list_files(const char *path, const ws_cancel *cancel, ws_inputs *inputs,
                                    ws_error *error) {
    const ws_input model = {.cancel = cancel};
    const ws_input named = {.name = path, .cancel = cancel};
    struct stat info;
    if (stat(named.name, &info) == 0 && S_ISDIR(info.st_mode)) {
        return ws_folder_list(named.name, &model, WS_SCORE_EXTENSIONS, inputs, error);
    }
    return ws_has_extension(named.name, ".csv") ? ws_manifest_read(&named, &model, inputs, error)
                                                : ws_array_push(inputs, named, error);
}

[[nodiscard]] static int load_files(loading *run, ws_error *error) {
    const size_t count = run->inputs->count;
    if (!(run->tunes = calloc(count + 1, sizeof(ws_tune_file)))) {
        return ws_fail_memory(error);
    }
    const int status =
        count ? ws_catalog_run(run->catalog, count, load_file, index_file, run, error) : 0;
    for (size_t i = 0; i < count; i++) {
        ws_tune_file_free(&run->tunes[i]);
    }
    free(run->tunes);
    return status;
}

[[nodiscard]] static int index_stored(void *index, const ws_tune_row *tune, ws_error *error) {
    return ws_tune_index_add(index, tune->name, &tune->notes, error);
}

static const ws_error_model *errors_of(const ws_tune_finder *finder, const char *singer) {
    for (size_t i = 0; singer && i < finder->singers.count; i++) {
        if (strcmp(finder->singers.items[i].name, singer) == 0) {
            return &finder->singers.items[i].errors;
        }
    }
    return nullptr;
}

int ws_tune_finder_meet(ws_tune_finder *finder, ws_store *store, const char *singer,
                        ws_error *error) {
    if (!singer || errors_of(finder, singer)) {
        return 0;
    }
    ws_known_singer known = {.name = ws_strings_keep(&finder->names, strdup(singer))};
    WS_TRY(known.name ? ws_store_singer_errors(store, singer, &known.errors, error)
                      : ws_fail_memory(error));
    return ws_array_push(&finder->singers, known, error);
}

int ws_tune_finder_open(ws_tune_finder *finder, const ws_catalog *catalog,
                        const ws_transcriber *transcriber, ws_more_tunes more, ws_error *error) {
    WS_SCOPED(ws_inputs_free) ws_inputs listed = {};
    ws_inputs *files = more.files ? more.files : &listed;
    WS_TRY(ws_store_each_tune(catalog->store, index_stored, &finder->index, error));
    WS_TRY(more.path ? list_files(more.path, catalog->cancel, files, error) : 0);
    if (files->warning) {
        ws_say(&catalog->observer, WHOSINGS_WARNING, "%s", files->warning);
    }
    WS_TRY(
        load_files(&(loading){catalog, transcriber, more.sar_db, finder, .inputs = files}, error));
    return finder->index.lines.count
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_DATABASE,
                         "there are no tunes in %s; add some with `whosings tunes add`",
                         ws_store_path(catalog->store));
}

void ws_tune_finder_close(ws_tune_finder *finder) {
    ws_tune_index_free(&finder->index);
    free(finder->singers.items);
    ws_strings_free(&finder->names);
    *finder = (ws_tune_finder){};
}

int ws_tune_finder_search(const ws_tune_finder *finder, const ws_transcription *heard,
                          const char *singer, size_t top, ws_tune_matches *matches,
                          ws_error *error) {
    const ws_hum hum = {&heard->pitch, &heard->notes, errors_of(finder, singer)};
    return ws_tune_index_search(&finder->index, &hum, top, matches, &(ws_contenders){}, error);
}
