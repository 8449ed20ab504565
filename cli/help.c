#include "cli/help.h"

#include <string.h>

constexpr int NAME_WIDTH = 22;
constexpr int OPTION_WIDTH = 26;
constexpr int LINE_WIDTH = 100;

static bool is_in_group(const whosings_command *command, const char *group) {
    const size_t length = strlen(group);
    return strncmp(command->name, group, length) == 0 && command->name[length] == ' ';
}

bool help_is_group(const char *word) {
    const whosings_command *command;
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        if (is_in_group(command, word)) {
            return true;
        }
    }
    return false;
}

static void print_commands(FILE *stream, const char *group, bool is_research, const char *heading) {
    const whosings_command *command;
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        if (command->is_research == is_research && (!group || is_in_group(command, group))) {
            fprintf(stream, "%s  %-*s%s\n", heading, NAME_WIDTH, command->name, command->summary);
            heading = "";
        }
    }
}

void help_print_overview(FILE *stream, const char *group) {
    fputs("whosings tells who is singing.\n\n"
          "Usage: whosings COMMAND [OPTIONS] [ARGUMENTS]\n\n"
          "  whosings enroll singers/          singers/<name>/ holds that singer's recordings\n"
          "  whosings identify new-song.m4a\n",
          stream);
    print_commands(stream, group, false, "\nCommands:\n");
    print_commands(stream, group, true, "\nFor research:\n");
    fputs("\n`whosings COMMAND --help` lists a command's options; --version prints the version.\n",
          stream);
}

static void print_option(FILE *stream, const whosings_option *option) {
    int width = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "  ");
    width += fprintf(stream, "--%s %s", option->name, option->value_name ? option->value_name : "");
    width += fprintf(stream, "%*s%s", OPTION_WIDTH - width, "", option->help);
    const char *choice;
    for (size_t i = 0; (choice = whosings_option_choice_at(option, i)); i++) {
        width += fprintf(stream, i ? "," : ":");
        if (width + (int)strlen(choice) + 2 > LINE_WIDTH) {
            width = fprintf(stream, "\n%*s", OPTION_WIDTH - 1, "");
        }
        width += fprintf(stream, " %s%s", choice, i ? "" : " (default)");
    }
    fputc('\n', stream);
}

static void print_options(FILE *stream, const whosings_command *command, bool is_research,
                          const char *heading) {
    const whosings_option *option;
    for (size_t i = 0; (option = whosings_option_at(command, i)); i++) {
        if (option->is_research == is_research) {
            fputs(heading, stream);
            heading = "";
            print_option(stream, option);
        }
    }
}

void help_print_command(FILE *stream, const whosings_command *command) {
    fprintf(stream, "whosings %s: %s\n\n", command->name, command->summary);
    const char *label = "Usage:";
    for (const char *form = command->usage; form; label = "") {
        const int length = (int)strcspn(form, "\n");
        fprintf(stream, "%6s whosings %s%s%.*s\n", label, command->name, length ? " " : "", length,
                form);
        form = form[length] ? form + length + 1 : nullptr;
    }
    if (command->details) {
        fprintf(stream, "\n%s\n", command->details);
    }
    if (command->arguments == WHOSINGS_TAKES_AUDIO) {
        fputs("\nAUDIO is any mix of files and folders, or - for standard input.\n", stream);
    }
    print_options(stream, command, false, "\nOptions:\n");
    print_options(stream, command, true, "\nFor research:\n");
}
