#include "packaging/completions.h"

#include <string.h>
#include <whosings/jobs.h>

static void write_choices(FILE *stream, const whosings_option *option) {
    const char *choice;
    for (size_t i = 0; (choice = whosings_option_choice_at(option, i)); i++) {
        fprintf(stream, "%s%s", i ? " " : "", choice);
    }
}

/* Prints the words that may follow a command's words so far, and fails if it is complete. */
static void write_words_function(FILE *stream) {
    fputs("_whosings_words() {\n    local name found=1\n    for name in", stream);
    const whosings_command *command;
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        fprintf(stream, " '%s'", command->name);
    }
    fputs("; do\n"
          "        [[ $name == \"${1:+$1 }\"* ]] || continue\n"
          "        name=${name#\"${1:+$1 }\"}\n"
          "        echo \"${name%% *}\"\n"
          "        found=0\n"
          "    done\n    return $found\n}\n\n",
          stream);
}

void write_completion_tables(FILE *stream) {
    write_words_function(stream);
    const whosings_command *command;
    const whosings_option *option;
    fputs("_whosings_options() {\n    case $1 in\n", stream);
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        fprintf(stream, "    '%s') echo --help", command->name);
        for (size_t j = 0; (option = whosings_option_at(command, j)); j++) {
            fprintf(stream, " --%s", option->name);
        }
        fputs(" ;;\n", stream);
    }
    fputs("    *) echo --help --version ;;\n    esac\n}\n\n"
          "# Prints an option's choices, or FILE for a path. Fails unless it takes a value.\n"
          "_whosings_values() {\n    case $1 in\n",
          stream);
    for (size_t i = 0; (option = whosings_option_at(nullptr, i)); i++) {
        if (option->value_name) {
            fprintf(stream, option->letter ? "    --%s | -%c" : "    --%s", option->name,
                    option->letter);
            fprintf(stream, ") echo %s", option->is_path ? "FILE" : "");
            write_choices(stream, option);
            fputs(" ;;\n", stream);
        }
    }
    fputs("    *) return 1 ;;\n    esac\n}\n\n", stream);
}

static void write_fish_description(FILE *stream, const char *text) {
    fputs(" -d '", stream);
    for (; *text; text++) {
        fprintf(stream, "%s%c", strchr("'\\", *text) ? "\\" : "", *text);
    }
    fputs("'\n", stream);
}

static void write_fish_options(FILE *stream, const whosings_command *command) {
    const whosings_option *option;
    for (size_t i = 0; (option = whosings_option_at(command, i)); i++) {
        fprintf(stream, "complete -c whosings -n '__whosings_has %s' -l %s", command->name,
                option->name);
        if (option->letter) {
            fprintf(stream, " -s %c", option->letter);
        }
        if (option->value_name) {
            fputs(option->is_path ? " -r -a '" : " -x -a '", stream);
            write_choices(stream, option);
            fputc('\'', stream);
        }
        write_fish_description(stream, option->help);
    }
}

void write_fish_completions(FILE *stream) {
    fputs("function __whosings_has\n"
          "    string match -q -- \"* $argv *\" (commandline -opc | string join ' ')' '\nend\n"
          "function __whosings_after\n"
          "    test (commandline -opc)[-1] = $argv\nend\n",
          stream);
    const whosings_command *command;
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        const int length = (int)strcspn(command->name, " ");
        fprintf(stream, "complete -c whosings -f -n __fish_use_subcommand -a %.*s", length,
                command->name);
        if (command->name[length]) {
            fprintf(stream, "\ncomplete -c whosings -f -n '__whosings_after %.*s' -a%s", length,
                    command->name, command->name + length);
        }
        write_fish_description(stream, command->summary);
        write_fish_options(stream, command);
    }
}
