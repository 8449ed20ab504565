#include "jobs/outputs.h"

#include <jansson.h>
#include <stdcountof.h>
#include <string.h>
#include <sys/stat.h>

static int compare_identities(const void *a, const void *b) {
    const ws_file_identity *first = a;
    const ws_file_identity *second = b;
    return first->device != second->device
               ? (first->device > second->device ? 1 : -1)
               : (first->inode > second->inode) - (first->inode < second->inode);
}

[[nodiscard]] static int protect_found(ws_job *job, const struct stat *info, ws_error *error) {
    return ws_array_push(&job->protected_files, ((ws_file_identity){info->st_dev, info->st_ino}),
                         error);
}

[[nodiscard]] static int protect_path(ws_job *job, const char *path, ws_error *error) {
    struct stat info;
    return path && stat(path, &info) == 0 ? protect_found(job, &info, error) : 0;
}

[[nodiscard]] static int protect_input(ws_job *job, const ws_input *input, ws_error *error) {
    struct stat info;
    if (input->kind == WS_INPUT_DESCRIPTOR && fstat(input->descriptor, &info) == 0) {
        return protect_found(job, &info, error);
    }
    const char *const paths[] = {input->kind == WS_INPUT_PATH ? input->name : nullptr,
                                 input->mix.accompaniment, input->pitch, input->notes,
                                 input->score};
    for (size_t i = 0; i < countof(paths); i++) {
        WS_TRY(protect_path(job, paths[i], error));
    }
    return 0;
}

[[nodiscard]] static int protect_inputs(ws_job *job, ws_error *error) {
    for (size_t i = 0; i < job->inputs.count; i++) {
        WS_TRY(protect_input(job, &job->inputs.items[i], error));
    }
    for (size_t i = 0; i < job->arguments.count; i++) {
        WS_TRY(protect_path(job, job->arguments.items[i], error));
    }
    WS_TRY(protect_input(job, &job->options.like, error));
    WS_TRY(protect_input(job, &job->options.score, error));
    WS_TRY(protect_path(job, job->options.manifest, error));
    WS_TRY(protect_path(job, job->options.tunes, error));
    char *database = nullptr;
    (void)ws_store_choose_path(job->options.db, &database, nullptr);
    const int status = protect_path(job, database, error);
    free(database);
    if (job->protected_files.count) {
        qsort(job->protected_files.items, job->protected_files.count, sizeof(ws_file_identity),
              compare_identities);
    }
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

int ws_job_plan_outputs(ws_job *job, ws_error *error) {
    if (job->options.output || job->options.m3u) {
        WS_TRY(protect_inputs(job, error));
    }
    return job->options.output ? name_outputs(job, error) : 0;
}

int ws_job_create_file(const ws_job *job, const char *path, ws_file *file, ws_error *error) {
    *file = (ws_file){};
    struct stat info;
    if (job->protected_files.count && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
        bsearch(&(ws_file_identity){info.st_dev, info.st_ino}, job->protected_files.items,
                job->protected_files.count, sizeof(ws_file_identity), compare_identities)) {
        return ws_fail(error, WHOSINGS_ERROR_OUTPUT,
                       "%s is an input or the database, so no output may replace it", path);
    }
    return ws_file_create(path, job->options.force, file, error);
}

int ws_job_create_named_output(const ws_job *job, const char *stem, const char *suffix,
                               ws_file *file, ws_error *error) {
    *file = (ws_file){};
    const char *folder = job->options.output;
    char *path = ws_text_format("%s%s%s%s", folder, *ws_path_name(folder) ? "/" : "", stem, suffix);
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
