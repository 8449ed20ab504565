/* The whosings program: turns a command line into a job, and the job's callbacks into output. */
#include "cli/help.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

constexpr int EXIT_WRONG_CALL = 2;
constexpr int MAX_OPTIONS = 64;
/* What getopt_long returns for an argument, and for options that have no letter. */
constexpr int ARGUMENT = 1;
constexpr int FIRST_LONG_OPTION = 256;
constexpr int HELP = 'h';
constexpr int VERSION = 'V';

typedef struct {
    struct option options[MAX_OPTIONS + 3];
    char letters[2 * MAX_OPTIONS + 4];
} option_syntax;

/* One option, or with `name` null, one argument. */
typedef struct {
    const char *name;
    const char *value;
} word;

typedef struct {
    word *words;
    size_t count;
    bool wants_help;
    bool wants_version;
} command_line;

static void describe_syntax(option_syntax *syntax) {
    *syntax = (option_syntax){.options = {{"help", no_argument, nullptr, HELP},
                                          {"version", no_argument, nullptr, VERSION}}};
    /* Keep the order of the words, and tell a missing value from an unknown option. */
    char *letter = stpcpy(syntax->letters, "-:h");
    const whosings_option *option;
    for (int i = 0; i < MAX_OPTIONS && (option = whosings_option_at(nullptr, (size_t)i)); i++) {
        syntax->options[i + 2] =
            (struct option){option->name, option->value_name ? required_argument : no_argument,
                            nullptr, option->letter ? option->letter : FIRST_LONG_OPTION + i};
        if (option->letter) {
            *letter++ = option->letter;
            letter = stpcpy(letter, option->value_name ? ":" : "");
        }
    }
}

static const char *option_name(const option_syntax *syntax, int code) {
    const struct option *option = syntax->options;
    while (option->name && option->val != code) {
        option++;
    }
    return option->name;
}

static bool split_words(int argc, char **argv, command_line *line) {
    option_syntax syntax;
    describe_syntax(&syntax);
    int code;
    int index = optind;
    while ((code = getopt_long(argc, argv, syntax.letters, syntax.options, nullptr)) != -1) {
        if (code == '?' || code == ':') {
            terminal_complain(code == ':' ? "%s needs a value" : "there is no option %s",
                              argv[index]);
            return false;
        }
        line->wants_help |= code == HELP;
        line->wants_version |= code == VERSION;
        if (code != HELP && code != VERSION) {
            line->words[line->count++] =
                (word){code == ARGUMENT ? nullptr : option_name(&syntax, code), optarg};
        }
        index = optind;
    }
    while (optind < argc) {
        line->words[line->count++] = (word){nullptr, argv[optind++]};
    }
    return true;
}

/* Removes the first argument from the line and returns it, or null if there is none. */
static const char *take_argument(command_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        if (!line->words[i].name) {
            const char *argument = line->words[i].value;
            memmove(line->words + i, line->words + i + 1, (--line->count - i) * sizeof(word));
            return argument;
        }
    }
    return nullptr;
}

[[nodiscard]] static int exit_status(int status, const whosings_command *command,
                                     const whosings_error *error, const terminal *screen) {
    const int signal_number = status == WHOSINGS_ERROR_CANCELLED ? signals_caught()
                              : screen->is_pipe_closed           ? SIGPIPE
                                                                 : 0;
    if (signal_number) {
        signals_end_by(signal_number);
    }
    if (status == WHOSINGS_ERROR_USAGE) {
        terminal_complain("%s; see `whosings %s --help`", error->message, command->name);
        return EXIT_WRONG_CALL;
    }
    if (screen->write_errno) {
        terminal_complain("%s: %s", error->message, strerror(screen->write_errno));
    } else if (status && status != WHOSINGS_ERROR_SOME_FILES) {
        terminal_complain("%s", error->message);
    }
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(const whosings_command *command, const command_line *line) {
    whosings_error error = {};
    whosings_job *job;
    int status = whosings_job_new(command->name, &job, &error);
    for (size_t i = 0; i < line->count && !status; i++) {
        const word *next = &line->words[i];
        status = next->name ? whosings_job_set(job, next->name, next->value, &error)
                            : whosings_job_add_argument(job, next->value, &error);
    }
    terminal screen;
    const whosings_callbacks callbacks = terminal_open(&screen);
    if (!status) {
        signals_watch(job);
        status = whosings_job_run(job, &callbacks, &error);
        signals_watch(nullptr);
    }
    terminal_clear_progress(&screen);
    whosings_job_free(job);
    return exit_status(status, command, &error, &screen);
}

static int dispatch(command_line *line) {
    if (line->wants_version) {
        printf("whosings %s\n", whosings_version());
        return EXIT_SUCCESS;
    }
    const char *first = take_argument(line);
    if (first && strcmp(first, "help") == 0) {
        line->wants_help = true;
        first = take_argument(line);
    }
    const whosings_command *command = first ? whosings_command_named(first) : nullptr;
    const bool is_group = first && !command && help_is_group(first);
    const char *second = is_group ? take_argument(line) : nullptr;
    char name[128];
    snprintf(name, sizeof name, "%s%s%s", first ? first : "", second ? " " : "",
             second ? second : "");
    command = whosings_command_named(name);
    if (command && line->wants_help) {
        help_print_command(stdout, command);
        return EXIT_SUCCESS;
    }
    if (command) {
        return run(command, line);
    }
    if (!first || (is_group && !second)) {
        help_print_overview(line->wants_help ? stdout : stderr, first);
        return line->wants_help ? EXIT_SUCCESS : EXIT_WRONG_CALL;
    }
    terminal_complain("there is no command \"%s\"; see `whosings --help`", name);
    return EXIT_WRONG_CALL;
}

int main(int argc, char **argv) {
    whosings_silence_libraries();
    /* Letters can share a dash, so there may be as many words as characters. */
    size_t capacity = 1;
    for (int i = 0; i < argc; i++) {
        capacity += strlen(argv[i]) + 1;
    }
    command_line line = {.words = calloc(capacity, sizeof(word))};
    if (!line.words) {
        terminal_complain("there is not enough memory");
        return EXIT_FAILURE;
    }
    const int status = split_words(argc, argv, &line) ? dispatch(&line) : EXIT_WRONG_CALL;
    free(line.words);
    return fflush(stdout) && !status ? EXIT_FAILURE : status;
}
