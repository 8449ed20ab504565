/* Tunes are committed in batches, because a commit takes far longer than reading a MIDI file. A
 * record is printed only once its tune is safe. */
#include "catalog/tune_file.h"
#include "jobs/job.h"
#include "store/tunes.h"

#include <string.h>

constexpr int BATCH_SIZE = 256;
constexpr int MAX_NAME_SIZE = 500;

typedef struct {
    ws_tune_file tune;
    ws_record record;
} entry;

typedef struct {
    ws_job *job;
    ws_store *store;
    ws_transcriber transcriber;
    WS_ARRAY(entry) entries;
    size_t first_uncommitted;
} adding;

[[nodiscard]] static int check_name(const char *name, whosings_code code, ws_error *error) {
    char *folded = ws_text_fold(name);
    const int status = folded ? 0 : ws_fail_memory(error);
    const bool is_bad = folded && (!*folded || strlen(name) > MAX_NAME_SIZE);
    free(folded);
    return is_bad ? ws_fail(error, code, "a tune's name must not be blank, or longer than %d bytes",
                            MAX_NAME_SIZE)
                  : status;
}

[[nodiscard]] static int read_entry(void *context, size_t index, ws_error *error) {
    adding *run = context;
    const ws_input *input = &run->job->inputs.items[index];
    entry *own = &run->entries.items[index];
    const ws_object result = ws_record_start(&own->record, input->name);
    int status = ws_tune_file_read(&run->transcriber, input, run->job->options.name,
                                   run->job->options.track, &own->tune, error);
    status = status ? status : check_name(own->tune.name, WHOSINGS_ERROR_INPUT, error);
    if (ws_is_file_failure(status)) {
        ws_tune_file_free(&own->tune);
        ws_record_fail(&own->record, error->message);
        return 0;
    }
    ws_put_text(result, "status", "no_voice");
    ws_put_text(result, "tune", own->tune.name);
    ws_put_text(result, "kind", own->tune.kind);
    ws_put_integer(result, "note_count", (long long)own->tune.notes.count);
    ws_add_warning(result, own->tune.warning);
    return status;
}

[[nodiscard]] static int store_entries(ws_store *store, entry *first, const entry *end,
                                       ws_error *error) {
    for (entry *own = first; own < end; own++) {
        const ws_tune_row row = {own->tune.name, own->tune.kind, own->tune.notes};
        bool is_new;
        if (row.notes.count) {
            WS_TRY(ws_store_add_tune(store, &row, &is_new, error));
            ws_put_text(ws_record_top(&own->record), "status", is_new ? "added" : "unchanged");
        }
    }
    return 0;
}

[[nodiscard]] static int commit_if_due(void *context, size_t index, ws_error *error) {
    adding *run = context;
    entry *first = run->entries.items + run->first_uncommitted;
    entry *end = run->entries.items + index + 1;
    const bool was_slow = end[-1].tune.is_recording;
    if (!was_slow && end - first < BATCH_SIZE && index + 1 < run->entries.count) {
        return 0;
    }
    while (first < end && first->tune.notes.count == 0) {
        first++;
    }
    if (first < end) {
        WS_TRY(ws_store_begin_write(run->store, error));
        WS_TRY(ws_store_end(run->store, store_entries(run->store, first, end, error), error));
    }
    for (; run->first_uncommitted <= index; run->first_uncommitted++) {
        entry *own = &run->entries.items[run->first_uncommitted];
        ws_tune_file_free(&own->tune);
        WS_TRY(ws_job_emit(run->job, &own->record, error));
    }
    return ws_job_flush(run->job, error);
}

[[nodiscard]] static int add(adding *run, ws_error *error) {
    ws_job *job = run->job;
    WS_TRY(job->options.name ? check_name(job->options.name, WHOSINGS_ERROR_USAGE, error) : 0);
    for (size_t i = 0; !job->options.name && i < job->inputs.count; i++) {
        if (job->inputs.items[i].kind == WS_INPUT_DESCRIPTOR) {
            return ws_fail(error, WHOSINGS_ERROR_USAGE,
                           "name the tune on standard input with --name");
        }
    }
    WS_TRY(ws_job_store(job, &run->store, error));
    WS_TRY(ws_models_transcriber(&job->context.models, &run->transcriber, error));
    WS_TRY(ws_array_append(&run->entries, nullptr, job->inputs.count, error));
    return ws_job_run_tasks(job, job->inputs.count, read_entry, commit_if_due, run, error);
}

[[nodiscard]] static int run_command(ws_job *job, ws_error *error) {
    adding run = {.job = job};
    const int status = add(&run, error);
    for (size_t i = 0; i < run.entries.count; i++) {
        ws_tune_file_free(&run.entries.items[i].tune);
        ws_record_free(&run.entries.items[i].record);
    }
    free(run.entries.items);
    return status;
}

const ws_command ws_command_tunes_add = {
    .info = {.name = "tunes add",
             .usage = "FILE...",
             .summary = "add tunes from scores or recordings",
             .details = "A tune is named by --name, a manifest's song, or its file. Files that get "
                        "the same name\nare versions of one tune.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .writes_database = true,
             .may_be_served = true},
    .order = 140,
    .options = WS_WITH(NAME) | WS_WITH(TRACK),
    .extra_extensions = WS_SCORE_EXTENSIONS,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 9},
                                    {.key = "note_count", .heading = "notes"}, {.key = "tune"})},
    .csv = {.columns = WS_COLUMNS({.key = "tune"}, {.key = "kind"}, {.key = "note_count"})},
    .run = run_command,
};
