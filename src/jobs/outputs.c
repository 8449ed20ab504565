#include "jobs/outputs.h"

#include "audio/folder.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

[[nodiscard]] static int protect_files(ws_job *job, ws_error *error) {
    ws_protection *protection = &job->protection;
    const ws_options *options = &job->options;
    for (size_t i = 0; i < job->inputs.count; i++) {
        WS_TRY(ws_protect_input(protection, &job->inputs.items[i], error));
    }
    for (size_t i = 0; i < job->arguments.count; i++) {
        WS_TRY(ws_protect_path(protection, job->arguments.items[i], error));
    }
    WS_TRY(ws_protect_input(protection, &options->like, error));
    WS_TRY(ws_protect_input(protection, &options->score, error));
    WS_TRY(ws_protect_path(protection, options->manifest, error));
    WS_TRY(ws_protect_path(protection, options->tunes, error));
    char *database = nullptr;
    if (ws_store_choose_path(options->db, &database, nullptr) == WHOSINGS_ERROR_MEMORY) {
        return ws_fail_memory(error);
    }
    int status = ws_protect_path(protection, database, error);
    if (!status && database && options->force) {
        status = ws_protect_collection(protection, database, &job->cancel, error);
    }
    free(database);
    ws_protection_seal(protection);
    return status;
}

/* The first free one of stem, stem-2, stem-3 and so on. `taken` counts the claims on each folded
 * stem: names that differ only in letter case are one file on some disks. */
static char *claim_stem(json_t *taken, const char *stem) {
    char *candidate = strdup(stem);
    json_t *first_claims = nullptr;
    while (candidate) {
        char *key = ws_text_fold(candidate);
        json_t *claims = json_object_get(taken, key);
        const bool is_claimed = !claims && json_object_set_new(taken, key, json_integer(1)) == 0;
        free(key);
        if (is_claimed) {
            return candidate;
        }
        free(candidate);
        if (!claims) {
            break;
        }
        first_claims = first_claims ? first_claims : claims;
        const long long number = json_integer_value(first_claims) + 1;
        json_integer_set(first_claims, number);
        candidate = ws_text_format("%s-%lld", stem, number);
    }
    return nullptr;
}

static char *natural_stem(const ws_input *input) {
    const char *name = input->relative_path ? input->relative_path : ws_path_name(input->name);
    if (input->kind == WS_INPUT_DESCRIPTOR && strcmp(name, "-") == 0) {
        return strdup("stdin");
    }
    return strndup(name, (size_t)(ws_path_extension(name) - name));
}

[[nodiscard]] static int name_outputs(ws_job *job, ws_error *error) {
    json_t *taken = json_object();
    int status = 0;
    for (size_t i = 0; i < job->inputs.count && !status; i++) {
        char *stem = natural_stem(&job->inputs.items[i]);
        if (!stem || !ws_strings_keep(&job->output_stems, claim_stem(taken, stem))) {
            status = ws_fail_memory(error);
        }
        free(stem);
    }
    json_decref(taken);
    return status;
}

static bool is_meant_as_file(const ws_job *job) {
    struct stat info;
    return ws_has_extension(job->options.output, job->command->output_extensions) &&
           (stat(job->options.output, &info) || !S_ISDIR(info.st_mode));
}

[[nodiscard]] static int name_single_output(ws_job *job, ws_error *error) {
    const char *path = job->options.output;
    if (!job->command->has_one_output_each || job->inputs.count > 1) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "%s is a file's name, but there are several to write: give -o a folder, "
                       "such as %s/",
                       path, path);
    }
    job->output_is_file = true;
    char *stem = strndup(path, (size_t)(ws_path_extension(path) - path));
    return ws_strings_keep(&job->output_stems, stem) ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int plan_printing(ws_job *job, ws_error *error) {
    if (job->inputs.count > 1 || job->options.csv) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "-o - prints one recording's file, and no CSV");
    }
    job->printed = calloc(1, sizeof *job->printed);
    return job->printed ? name_outputs(job, error) : ws_fail_memory(error);
}

int ws_job_plan_outputs(ws_job *job, ws_error *error) {
    if (job->command->may_print_file && job->options.output &&
        strcmp(job->options.output, "-") == 0) {
        return plan_printing(job, error);
    }
    if (job->options.output) {
        WS_TRY(is_meant_as_file(job) ? name_single_output(job, error) : name_outputs(job, error));
    }
    return job->options.output || job->options.m3u ? protect_files(job, error) : 0;
}

int ws_job_create_file(const ws_job *job, const char *path, ws_file *file, ws_error *error) {
    *file = (ws_file){};
    if (job->printed) {
        return ws_file_create_in_memory(&job->printed->bytes, &job->printed->size, file, error);
    }
    WS_TRY(ws_protection_check(&job->protection, path, error));
    return ws_file_create(path, job->options.force, file, error);
}

static char *output_path(const ws_job *job, const char *stem, const char *suffix) {
    const char *output = job->options.output;
    if (!job->output_is_file) {
        return ws_text_format("%s%s%s%s", output, *ws_path_name(output) ? "/" : "", stem, suffix);
    }
    /* Its own extension stays as it was typed. */
    char *path = ws_text_format("%s%s", stem, suffix);
    if (path && ws_has_extension(path, job->command->output_extensions)) {
        free(path);
        return strdup(output);
    }
    return path;
}

int ws_job_create_named_output(const ws_job *job, const char *stem, const char *suffix,
                               ws_file *file, ws_error *error) {
    *file = (ws_file){};
    char *path = output_path(job, stem, suffix);
    const int status = path ? ws_job_create_file(job, path, file, error) : ws_fail_memory(error);
    free(path);
    return status;
}

int ws_job_create_output(const ws_job *job, size_t index, const char *suffix, ws_file *file,
                         ws_error *error) {
    return ws_job_create_named_output(job, job->output_stems.items[index], suffix, file, error);
}

int ws_job_save_named_output(const ws_job *job, const char *stem, const char *suffix,
                             ws_bytes *bytes, int status, ws_error *error) {
    ws_file file = {};
    status = status ? status : ws_job_create_named_output(job, stem, suffix, &file, error);
    if (!status) {
        (void)fwrite(bytes->items, 1, bytes->count, file.stream);
    }
    ws_array_free(bytes);
    return ws_file_close(&file, status, error);
}

int ws_job_save_output(const ws_job *job, size_t index, const char *suffix, ws_bytes *bytes,
                       int status, ws_error *error) {
    return ws_job_save_named_output(job, job->output_stems.items[index], suffix, bytes, status,
                                    error);
}
