/* Describes and runs any command of the program but `serve`, which is no part of the library.
 * docs/reference.md lists them.
 *
 *     whosings_job *job = NULL;
 *     whosings_callbacks callbacks = {.write = write_to_my_buffer, .context = &buffer};
 *     int failed = whosings_job_new("identify", &job, &error) ||
 *                  whosings_job_set(job, "json", NULL, &error) ||
 *                  whosings_job_add_argument(job, "songs/", &error) ||
 *                  whosings_job_run(job, &callbacks, &error);
 *     whosings_job_free(job);
 */
#ifndef WHOSINGS_JOBS_H
#define WHOSINGS_JOBS_H

#include <whosings/whosings.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WHOSINGS_TAKES_NOTHING,
    WHOSINGS_TAKES_WORDS,    /* such as singers' names */
    WHOSINGS_TAKES_PATHS,    /* of files that are not recordings */
    WHOSINGS_TAKES_MANIFEST, /* the path of one */
    WHOSINGS_TAKES_AUDIO,    /* files, folders, "-", and whosings_job_add_audio */
} whosings_arguments;

typedef struct {
    const char *name;    /* one or two words, such as "singers list" */
    const char *usage;   /* what follows the name; a line for each form */
    const char *summary; /* one line */
    const char *details; /* lines for the command's own help, or NULL */
    whosings_arguments arguments;
    bool writes_database;
    bool is_research;
    bool may_be_served; /* it touches only the database, its tracks, and what it is handed */
} whosings_command;

typedef struct {
    const char *name;       /* without dashes */
    char letter;            /* or 0 */
    const char *value_name; /* NULL for a flag */
    const char *help;
    bool is_path; /* its value names a file or folder, so a server never takes it from a request */
    bool is_research;
} whosings_option;

/* These give NULL past the last, or for an unknown name. What they point to is constant. */
WHOSINGS_API const whosings_command *whosings_command_at(size_t index);
WHOSINGS_API const whosings_command *whosings_command_named(const char *name);
/* The options that a command takes, or with `command` NULL, all options. */
WHOSINGS_API const whosings_option *whosings_option_at(const whosings_command *command,
                                                       size_t index);
/* The values of an option that takes one of a few, such as "method". The default is first. */
WHOSINGS_API const char *whosings_option_choice_at(const whosings_option *option, size_t index);

typedef struct whosings_job whosings_job;

/* The next five functions fail with USAGE or MEMORY. Text is copied. What a whosings_audio points
 * to is not, apart from its path, and must last until the run ends. */
WHOSINGS_FALLIBLE int whosings_job_new(const char *command, whosings_job **job,
                                       whosings_error *error);
/* `value` is as on the command line, and NULL for a flag. */
WHOSINGS_FALLIBLE int whosings_job_set(whosings_job *job, const char *option, const char *value,
                                       whosings_error *error);
/* For "score" and "like", whose file may also be in memory. */
WHOSINGS_FALLIBLE int whosings_job_set_file(whosings_job *job, const char *option,
                                            const whosings_audio *file, whosings_error *error);
/* An argument as on the command line. Where audio is taken, "-" is standard input. */
WHOSINGS_FALLIBLE int whosings_job_add_argument(whosings_job *job, const char *argument,
                                                whosings_error *error);
WHOSINGS_FALLIBLE int whosings_job_add_audio(whosings_job *job, const whosings_audio *audio,
                                             whosings_error *error);

/* Each may be NULL. All are called on the thread that runs the job. */
typedef struct {
    void *context;
    /* The next piece of the output: a table, or JSON or CSV if that option is set. Anything but 0
     * ends the job with OUTPUT. */
    int (*write)(void *context, const char *bytes, size_t size);
    /* A sentence, with no control characters in it. */
    void (*message)(void *context, whosings_severity severity, const char *sentence);
    void (*progress)(void *context, size_t done_count, size_t total_count);
} whosings_callbacks;

/* Runs a job, once. Returns 0 if every file got an answer, and SOME_FILES if the only failures were
 * those of single files, which the output and `message` have reported. What was committed to the
 * database before a failure stays. The message has no control characters. */
WHOSINGS_FALLIBLE int whosings_job_run(whosings_job *job, const whosings_callbacks *callbacks,
                                       whosings_error *error);
/* Makes the run end soon with CANCELLED. Safe from any thread and from a signal handler. */
WHOSINGS_API void whosings_job_cancel(whosings_job *job);
WHOSINGS_API void whosings_job_free(whosings_job *job);

/* Gives the path of each recording that a job would find in a folder, in the same order: for
 * dividing a collection among jobs. Fails with INPUT. */
WHOSINGS_FALLIBLE int whosings_list_folder(const char *folder,
                                           void (*take)(void *context, const char *path),
                                           void *context, whosings_error *error);

#ifdef __cplusplus
}
#endif

#endif
