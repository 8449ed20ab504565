#include "jobs/tunes.h"

#include "audio/folder.h"
#include "audio/source.h"
#include "jobs/hearing.h"
#include "store/note_errors.h"
#include "store/singers.h"
#include "store/tunes.h"
#include "tables/manifest.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    ws_job *job;
    ws_tune_finder *finder;
    const ws_inputs *inputs;
    ws_tune_file *tunes;
} loading;

/* A failure becomes the tune's warning, and leaves it no notes. */
[[nodiscard]] static int load_file(void *context, size_t index, ws_error *error) {
    const loading *run = context;
    const ws_input input =
        ws_input_at_sar(&run->inputs->items[index], run->job->options.enroll_sar.items[0]);
    ws_tune_file *tune = &run->tunes[index];
    const int status = ws_tune_file_read(run->job, &run->finder->transcriber, &input, tune, error);
    if (!ws_is_file_failure(status)) {
        return status;
    }
    ws_tune_file_free(tune);
    tune->content.warning = strdup(error->message);
    return tune->content.warning ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int index_file(void *context, size_t index, ws_error *error) {
    const loading *run = context;
    ws_tune_file *tune = &run->tunes[index];
    if (tune->content.warning) {
        ws_job_say(run->job, tune->name ? WHOSINGS_WARNING : WHOSINGS_FILE_ERROR, "%s",
                   tune->content.warning);
    }
    if (tune->content.notes.count) {
        WS_TRY(ws_tune_index_add(&run->finder->index, tune->name, &tune->content.notes, error));
    } else if (tune->name) {
        ws_job_say(run->job, WHOSINGS_WARNING, "%s has no voice, so it is not among the tunes",
                   run->inputs->items[index].name);
    }
    ws_tune_file_free(tune);
    return 0;
}

[[nodiscard]] static int list_tunes_option(const ws_job *job, ws_inputs *inputs, ws_error *error) {
    const ws_input model = {.cancel = &job->cancel};
    const ws_input named = {.name = job->options.tunes, .cancel = &job->cancel};
    struct stat info;
    if (stat(named.name, &info) == 0 && S_ISDIR(info.st_mode)) {
        return ws_folder_list(named.name, &model, WS_MIDI_EXTENSIONS, inputs, error);
    }
    return ws_has_extension(named.name, ".csv") ? ws_manifest_read(&named, &model, inputs, error)
                                                : ws_array_push(inputs, named, error);
}

[[nodiscard]] static int load_files(ws_tune_finder *finder, ws_job *job, ws_inputs *inputs,
                                    ws_error *error) {
    WS_TRY(job->options.tunes ? list_tunes_option(job, inputs, error) : 0);
    loading run = {job, finder, inputs, calloc(inputs->count + 1, sizeof(ws_tune_file))};
    if (!run.tunes) {
        return ws_fail_memory(error);
    }
    const int status =
        inputs->count ? ws_job_run_tasks(job, inputs->count, load_file, index_file, &run, error)
                      : 0;
    for (size_t i = 0; i < inputs->count; i++) {
        ws_tune_file_free(&run.tunes[i]);
    }
    free(run.tunes);
    return status;
}

[[nodiscard]] static int index_stored(void *index, const ws_tune_row *tune, ws_error *error) {
    return ws_tune_index_add(index, tune->name, &tune->notes, error);
}

static const char *singer_of(const ws_job *job, const ws_input *input) {
    return job->options.singer ? job->options.singer : input->singer;
}

static const ws_error_model *errors_of(const ws_tune_finder *finder, const char *singer) {
    for (size_t i = 0; singer && i < finder->singers.count; i++) {
        if (strcmp(finder->singers.items[i].name, singer) == 0) {
            return &finder->singers.items[i].errors;
        }
    }
    return nullptr;
}

[[nodiscard]] static int load_singers(ws_tune_finder *finder, ws_store *store, ws_error *error) {
    const ws_job *job = finder->job;
    int64_t id;
    WS_TRY(job->options.singer ? ws_store_require_singer(store, job->options.singer, &id, error)
                               : 0);
    for (size_t i = 0; i < job->inputs.count; i++) {
        const char *singer = singer_of(job, &job->inputs.items[i]);
        ws_known_singer known = {.name = singer};
        if (singer && !errors_of(finder, singer)) {
            WS_TRY(ws_store_singer_errors(store, singer, &known.errors, error));
            WS_TRY(ws_array_push(&finder->singers, known, error));
        }
    }
    return 0;
}

int ws_tune_finder_open(ws_tune_finder *finder, ws_job *job, ws_inputs *more, ws_error *error) {
    ws_store *store;
    finder->job = job;
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(load_singers(finder, store, error));
    WS_TRY(ws_transcriber_open(&finder->transcriber, job->options.models, error));
    WS_TRY(ws_store_each_tune(store, index_stored, &finder->index, error));
    WS_TRY(load_files(finder, job, more, error));
    return finder->index.lines.count
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_DATABASE,
                         "there are no tunes in %s; add some with `whosings tunes add`",
                         ws_store_path(store));
}

void ws_tune_finder_close(ws_tune_finder *finder) {
    ws_transcriber_close(&finder->transcriber);
    ws_tune_index_free(&finder->index);
    ws_array_free(&finder->singers);
}

int ws_tune_finder_search(const ws_tune_finder *finder, const ws_input *input, size_t top,
                          ws_transcription *heard, ws_tune_matches *matches, ws_error *error) {
    ws_input held;
    ws_source *source;
    int status = ws_input_hold(input, &source, &held, error);
    status = status ? status : ws_transcribe(&finder->transcriber, &held, heard, error);
    ws_source_close(source);
    const ws_hum hum = {&heard->pitch, &heard->notes,
                        errors_of(finder, singer_of(finder->job, input))};
    return status ? status : ws_tune_index_search(&finder->index, &hum, top, matches, error);
}
