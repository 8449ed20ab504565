/* What a command is, and what it can ask of the job that runs it.
 *
 * A command is one file, src/jobs/commands/<name>.c, which defines
 * `const ws_command ws_command_<name>`. CMake lists them; singers_list.c is a short example. */
#ifndef WS_JOBS_JOB_H
#define WS_JOBS_JOB_H

#include "api/context.h"
#include "base/file.h"
#include "jobs/options.h"
#include "jobs/protection.h"
#include "jobs/recap.h"
#include "output/renderer.h"
#include "store/store.h"

typedef struct whosings_job ws_job;

typedef struct {
    whosings_command info; /* first, so that it leads back to the command */
    int order;             /* in the help, lowest first */
    /* Every command also takes --db, --models, --json, --csv, --jobs, --quiet and --force, and one
     * that takes audio takes --manifest, --start, --end and --channel. */
    ws_option_set options;
    ws_option_set required_options;
    bool takes_lists; /* in --method, --separation, --matcher and --sar */
    /* Of words or paths; a maximum of 0 is no limit. */
    size_t min_argument_count;
    size_t max_argument_count;
    const char *extra_extensions; /* that count in a folder beside audio, such as ".mid .midi" */
    bool accepts_no_inputs;       /* a command that takes audio otherwise needs some */
    /* For one that takes -o DIR: the extensions of what it writes. An --output that has one is
     * meant as a file. That is refused, unless the command has one such file for its one input. */
    const char *output_extensions;
    bool has_one_output_each;
    bool may_print_file;      /* -o - prints its one file, in place of its record */
    const char *summed_up_as; /* what its records are of, if its table ends with a summary */
    ws_view table;
    ws_view csv;
    int (*run)(ws_job *job, ws_error *error);
} ws_command;

/* Held until it is whole, since its header is written last. */
typedef struct {
    char *bytes;
    size_t size;
} ws_printed_file;

struct whosings_job {
    const ws_command *command;
    ws_options options;
    WS_ARRAY(const char *) arguments; /* as given, folders included */
    /* The recordings: folders and manifests are expanded, and the options' part is applied. */
    ws_inputs inputs;
    ws_cancel cancel;
    whosings context; /* the typed core, set up as the options say */
    /* A command may point `renderer.view` elsewhere before its first record. */
    ws_renderer renderer;

    /* The rest is for the files of src/jobs, and not for commands. */
    ws_inputs given_inputs;
    ws_strings output_stems; /* for each input, if there is an --output */
    bool output_is_file;
    ws_printed_file *printed; /* null unless the output is "-" */
    ws_protection protection;
    whosings_callbacks callbacks;
    ws_recap recap;
    size_t failure_count;
    bool has_run;
};

/* For the start of a run. */
void ws_job_start_context(ws_job *job);

/* Whether a summary stands in for the rows. */
bool ws_job_is_brief(const ws_job *job);

/* The database, opened on the first call and closed with the job. For the job's own thread. */
[[nodiscard]] int ws_job_store(ws_job *job, ws_store **store, ws_error *error);

/* The next four are for the job's own thread. */

/* Renders a record, reports its error or warnings, and frees it. A table holds its rows until
 * ws_job_flush or the end of the job. */
[[nodiscard]] int ws_job_emit(ws_job *job, ws_record *record, ws_error *error);
[[nodiscard]] int ws_job_flush(ws_job *job, ws_error *error);
/* Emits the record of a file that failed. */
[[nodiscard]] int ws_job_emit_failure(ws_job *job, const char *file, const char *sentence,
                                      ws_error *error);
/* A sentence for standard error. A WHOSINGS_FILE_ERROR makes the exit status 1. */
#define ws_job_say(job, ...) ws_say(&(job)->context.observer, __VA_ARGS__)

/* Fills the record of one input, which is job->inputs.items[index]. The record already has `file`
 * and the status "ok". */
typedef int ws_input_step(ws_job *job, void *context, size_t index, ws_object result,
                          ws_error *error);

/* Calls `work` for each input, on any thread; then `finish`, which may be null, in input order on
 * this thread, where it can use the database; then emits the record. A failure that
 * ws_is_file_failure accepts becomes that input's record, and the others go on. Under --live, all
 * runs on this thread, so `work` may emit records itself and then free its own, to have none. */
[[nodiscard]] int ws_job_each_input(ws_job *job, ws_input_step *work, ws_input_step *finish,
                                    void *context, ws_error *error);
/* Turns such a failure into the record, and returns 0. Returns any other status as it is. */
[[nodiscard]] int ws_record_file_failure(ws_record *record, int status, const ws_error *error);

/* ws_run_tasks, with the job's threads, cancelling and progress. */
[[nodiscard]] int ws_job_run_tasks(ws_job *job, size_t count, ws_task *work, ws_task *finish,
                                   void *context, ws_error *error);

/* Output files; see base/file.h. These obey --force and jobs/protection.h, and may be called from
 * any thread. */
[[nodiscard]] int ws_job_create_file(const ws_job *job, const char *path, ws_file *file,
                                     ws_error *error);
/* <--output>/<stem><suffix> */
[[nodiscard]] int ws_job_create_named_output(const ws_job *job, const char *stem,
                                             const char *suffix, ws_file *file, ws_error *error);
/* <--output>/<the input's place in its folder, less its extension><suffix>. No two inputs get the
 * same path. An --output that is a file stands for the path of its kind, and others go beside it.
 */
[[nodiscard]] int ws_job_create_output(const ws_job *job, size_t index, const char *suffix,
                                       ws_file *file, ws_error *error);
/* These two write `bytes` to such a file, unless `status` is a failure. They free the bytes, and
 * return the first failure. */
[[nodiscard]] int ws_job_save_named_output(const ws_job *job, const char *stem, const char *suffix,
                                           ws_bytes *bytes, int status, ws_error *error);
[[nodiscard]] int ws_job_save_output(const ws_job *job, size_t index, const char *suffix,
                                     ws_bytes *bytes, int status, ws_error *error);

#endif
