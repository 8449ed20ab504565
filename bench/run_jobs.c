/* The C interface, for bench/speed. Each line of standard input is a command and its words, with
 * tabs between them and options as --name=value. It prints an empty line when it is ready for one.
 */
#include <whosings/jobs.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int discard(void *, const char *, size_t) {
    return 0;
}

[[nodiscard]] static int add_word(whosings_job *job, char *word, whosings_error *error) {
    if (strncmp(word, "--", 2) != 0) {
        return whosings_job_add_argument(job, word, error);
    }
    const char *name = strsep(&word, "=") + 2;
    return whosings_job_set(job, name, word, error);
}

[[nodiscard]] static int run(char *line, whosings_error *error) {
    whosings_job *job = nullptr;
    line = strsep(&line, "\n");
    int status = whosings_job_new(strsep(&line, "\t"), &job, error);
    while (!status && line) {
        status = add_word(job, strsep(&line, "\t"), error);
    }
    const whosings_callbacks callbacks = {.write = discard};
    status = status ? status : whosings_job_run(job, &callbacks, error);
    whosings_job_free(job);
    return status;
}

int main(void) {
    whosings_silence_libraries();
    whosings_error error;
    char *line = nullptr;
    size_t capacity = 0;
    int status = 0;
    while (!status && puts("") >= 0 && !fflush(stdout) && getline(&line, &capacity, stdin) > 0) {
        status = run(line, &error);
    }
    free(line);
    if (status) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
