/* The public face of a job: making one, checking the call, and running it. */
#include "audio/folder.h"
#include "jobs/outputs.h"
#include "jobs/registry.h"
#include "tables/manifest.h"

#include <math.h>
#include <string.h>

/* Longer names push their own row aside, and not every row. */
constexpr int MAX_FILE_COLUMN_WIDTH = 72;

int whosings_job_new(const char *name, whosings_job **job, whosings_error *error) {
    *job = nullptr;
    const whosings_command *command = whosings_command_named(name);
    if (!command) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "there is no command \"%s\"", name);
    }
    *job = calloc(1, sizeof **job);
    if (!*job) {
        return ws_fail_memory(error);
    }
    (*job)->command = (const ws_command *)command;
    (*job)->options = ws_default_options();
    return 0;
}

void whosings_job_free(whosings_job *job) {
    if (!job) {
        return;
    }
    ws_context_release(&job->context);
    ws_renderer_free(&job->renderer);
    ws_inputs_free(&job->inputs);
    ws_inputs_free(&job->given_inputs);
    ws_strings_free(&job->output_stems);
    ws_protection_free(&job->protection);
    free(job->printed ? job->printed->bytes : nullptr);
    free(job->printed);
    ws_recap_free(&job->recap);
    free((void *)job->options.recordings.items);
    free(job->arguments.items);
    free(job);
}

void whosings_job_cancel(whosings_job *job) {
    job->cancel = true;
}

/* Points `*text` at a copy that the job owns. */
[[nodiscard]] static int keep_text(ws_job *job, const char **text, ws_error *error) {
    if (*text && !(*text = ws_strings_keep(&job->given_inputs.strings, strdup(*text)))) {
        return ws_fail_memory(error);
    }
    return 0;
}

int whosings_job_set(whosings_job *job, const char *option, const char *value,
                     whosings_error *error) {
    const ws_option_id id = ws_option_named(option);
    if (id == WS_OPTION_COUNT || !(ws_command_options(job->command) >> id & 1)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s has no option --%s",
                       job->command->info.name, option);
    }
    WS_TRY(keep_text(job, &value, error));
    return ws_option_parse(&job->options, id, value, job->command->takes_lists, error);
}

int whosings_job_set_file(whosings_job *job, const char *option, const whosings_audio *file,
                          whosings_error *error) {
    const ws_option_id id = ws_option_named(option);
    ws_input *target = id == WS_OPTION_COUNT ? nullptr : ws_option_input(&job->options, id);
    if (!target) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "--%s does not take a file's content", option);
    }
    ws_input input;
    WS_TRY(ws_input_from_audio(file, &input, error));
    WS_TRY(whosings_job_set(job, option, input.name, error));
    input.name = target->name;
    *target = input;
    return 0;
}

int whosings_job_add_argument(whosings_job *job, const char *argument, whosings_error *error) {
    if (job->command->info.arguments == WHOSINGS_TAKES_NOTHING) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s takes no arguments",
                       job->command->info.name);
    }
    WS_TRY(keep_text(job, &argument, error));
    if (job->command->info.arguments == WHOSINGS_TAKES_AUDIO) {
        WS_TRY(ws_array_push(&job->given_inputs, ws_input_from_argument(argument), error));
    }
    return ws_array_push(&job->arguments, argument, error);
}

int whosings_job_add_audio(whosings_job *job, const whosings_audio *audio, whosings_error *error) {
    if (job->command->info.arguments != WHOSINGS_TAKES_AUDIO) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s takes no audio", job->command->info.name);
    }
    ws_input input;
    WS_TRY(ws_input_from_audio(audio, &input, error));
    WS_TRY(keep_text(job, &input.name, error));
    return ws_array_push(&job->given_inputs, input, error);
}

static bool has_right_arguments(const ws_job *job) {
    const ws_command *command = job->command;
    const size_t count = job->arguments.count;
    if (command->info.arguments == WHOSINGS_TAKES_AUDIO) {
        return job->given_inputs.count || job->options.manifest || command->accepts_no_inputs;
    }
    if (command->info.arguments == WHOSINGS_TAKES_MANIFEST) {
        return count == 1;
    }
    return count >= command->min_argument_count &&
           (!command->max_argument_count || count <= command->max_argument_count);
}

[[nodiscard]] static int check_call(const ws_job *job, ws_error *error) {
    const ws_options *options = &job->options;
    const whosings_command *info = &job->command->info;
    if (!has_right_arguments(job)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s takes %.*s", info->name,
                       (int)strcspn(info->usage, "\n"), info->usage);
    }
    const ws_option_set missing = job->command->required_options & ~options->given;
    if (missing) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s needs --%s", info->name,
                       ws_option_info(__builtin_ctzll(missing))->name);
    }
    if (options->json && options->csv) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "choose one of --json and --csv");
    }
    if ((options->given & WS_WITH(END)) && options->part.end_s <= options->part.start_s) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "--end must be after the start");
    }
    size_t standard_input_count = 0;
    for (size_t i = 0; i < job->given_inputs.count; i++) {
        const ws_input *input = &job->given_inputs.items[i];
        standard_input_count += input->kind == WS_INPUT_DESCRIPTOR && input->descriptor == 0;
    }
    return standard_input_count > 1
               ? ws_fail(error, WHOSINGS_ERROR_USAGE, "standard input can be read only once")
               : 0;
}

[[nodiscard]] static int gather_inputs(ws_job *job, ws_error *error) {
    const ws_input model = {
        .part = job->options.part, .is_live = job->options.live, .cancel = &job->cancel};
    job->options.like.cancel = job->options.score.cancel = &job->cancel;
    for (size_t i = 0; i < job->given_inputs.count; i++) {
        const ws_input *given = &job->given_inputs.items[i];
        const size_t count_before = job->inputs.count;
        WS_TRY(ws_inputs_add(&job->inputs, *given, &model, job->command->extra_extensions, error));
        if (job->inputs.count == count_before && !job->command->accepts_no_inputs) {
            ws_job_say(job, WHOSINGS_FILE_ERROR, "%s holds no recordings", given->name);
        }
    }
    const char *path = job->command->info.arguments == WHOSINGS_TAKES_MANIFEST
                           ? job->arguments.items[0]
                           : job->options.manifest;
    if (!path) {
        return 0;
    }
    ws_input manifest = ws_input_from_argument(path);
    manifest.cancel = &job->cancel;
    WS_TRY(ws_manifest_read(&manifest, &model, &job->inputs, error));
    if (job->inputs.warning) {
        ws_job_say(job, WHOSINGS_WARNING, "%s", job->inputs.warning);
    }
    return 0;
}

static void share_threads(ws_job *job) {
    const int share = ws_thread_share(job->options.jobs, job->inputs.count);
    job->options.like.thread_count = share;
    for (size_t i = 0; i < job->inputs.count; i++) {
        job->inputs.items[i].thread_count = share;
    }
}

/* One sentence, in place of one for every row. */
[[nodiscard]] static int check_accompaniments(const ws_job *job, ws_error *error) {
    /* With --tunes, --enroll-sar is for the tunes' own manifest. */
    bool is_needed = isfinite(job->options.enroll_sar.items[0]) && !job->options.tunes;
    for (size_t i = 0; i < job->options.sar.count; i++) {
        is_needed |= isfinite(job->options.sar.items[i]) != 0;
    }
    for (size_t i = 0; i < job->inputs.count; i++) {
        is_needed &= !job->inputs.items[i].mix.accompaniment;
    }
    return is_needed && !job->options.bands
               ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "the manifest names no accompaniment, so none can be mixed in")
               : 0;
}

static void start_rendering(ws_job *job) {
    const ws_options *options = &job->options;
    ws_renderer *renderer = &job->renderer;
    renderer->format =
        options->json ? WS_FORMAT_JSON : (options->csv ? WS_FORMAT_CSV : WS_FORMAT_TABLE);
    renderer->view = options->csv ? &job->command->csv : &job->command->table;
    renderer->sink = (ws_sink){.write = job->callbacks.write, .context = job->callbacks.context};
    for (size_t i = 0; i < job->inputs.count; i++) {
        const size_t width = ws_text_width(job->inputs.items[i].name);
        if (width <= MAX_FILE_COLUMN_WIDTH) {
            renderer->table.file_width = WS_MAX(renderer->table.file_width, width);
        }
    }
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (job->has_run) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "a job can be run only once");
    }
    job->has_run = true;
    ws_job_start_context(job);
    WS_TRY(check_call(job, error));
    WS_TRY(gather_inputs(job, error));
    share_threads(job);
    WS_TRY(check_accompaniments(job, error));
    WS_TRY(ws_job_plan_outputs(job, error));
    start_rendering(job);
    const int status = job->command->run(job, error);
    if (status) {
        if (job->renderer.table.cells.count || job->renderer.sink.size) {
            (void)ws_job_flush(job, nullptr);
        }
        return status;
    }
    if (job->printed && !job->failure_count) {
        ws_sink_bytes(&job->renderer.sink, job->printed->bytes, job->printed->size);
    }
    WS_TRY(ws_job_flush(job, error));
    if (job->renderer.table.has_header || ws_job_is_brief(job)) {
        WS_TRY(ws_recap_write(&job->recap, job->command->summed_up_as, !ws_job_is_brief(job),
                              &job->renderer.sink, error));
    }
    return job->failure_count ? ws_fail(error, WHOSINGS_ERROR_SOME_FILES, "%zu file%s failed",
                                        job->failure_count, ws_plural(job->failure_count))
                              : 0;
}

int whosings_job_run(whosings_job *job, const whosings_callbacks *callbacks,
                     whosings_error *error) {
    job->callbacks = callbacks ? *callbacks : (whosings_callbacks){};
    ws_error cause = {};
    const int status = run(job, &cause);
    if (status) {
        char *printable = ws_text_printable(cause.message);
        ws_error_set(error, status, "%s", printable ? printable : "there is not enough memory");
        free(printable);
    }
    return status;
}
