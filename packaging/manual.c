#include "packaging/manual.h"

#include <string.h>
#include <whosings/jobs.h>

static void write_text(FILE *stream, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (i == 0 || text[i - 1] == '\n') {
            fputs("\\&", stream); /* so that no line is taken for a request */
        }
        if (text[i] == '-' || text[i] == '\\') {
            fputs(text[i] == '-' ? "\\-" : "\\e", stream);
        } else {
            fputc(text[i], stream);
        }
    }
}

static void write_words(FILE *stream, const char *before, const char *text, const char *after) {
    fputs(before, stream);
    write_text(stream, text, strlen(text));
    fputs(after, stream);
}

static void write_command(FILE *stream, const whosings_command *command) {
    fprintf(stream, ".SS \"%s: %s\"\n.nf\n", command->name, command->summary);
    for (const char *form = command->usage; form;) {
        const size_t length = strcspn(form, "\n");
        fprintf(stream, "\\fBwhosings %s\\fR ", command->name);
        write_text(stream, form, length);
        fputc('\n', stream);
        form = form[length] ? form + length + 1 : nullptr;
    }
    fputs(".fi\n", stream);
    if (command->details) {
        write_words(stream, ".PP\n", command->details, "\n");
    }
    fputs(".PP\nOptions:\n", stream);
    const whosings_option *option;
    for (size_t i = 0; (option = whosings_option_at(command, i)); i++) {
        write_words(stream, "\\-\\-", option->name, "\n");
    }
}

static void write_options(FILE *stream, bool is_research) {
    const whosings_option *option;
    for (size_t i = 0; (option = whosings_option_at(nullptr, i)); i++) {
        if (option->is_research != is_research) {
            continue;
        }
        fputs(".TP\n", stream);
        if (option->letter) {
            fprintf(stream, "\\fB\\-%c\\fR, ", option->letter);
        }
        write_words(stream, "\\fB\\-\\-", option->name, "\\fR ");
        write_words(stream, "\\fI", option->value_name ? option->value_name : "", "\\fR\n");
        write_words(stream, "", option->help, "");
        const char *choice;
        for (size_t j = 0; (choice = whosings_option_choice_at(option, j)); j++) {
            write_words(stream, j ? ", " : ": ", choice, j ? "" : " (the default)");
        }
        fputc('\n', stream);
    }
}

void write_manual(FILE *stream) {
    fprintf(stream, ".TH WHOSINGS 1 \"\" \"whosings %s\"\n", whosings_version());
    fputs(".nh\n.ad l\n.SH NAME\nwhosings \\- tell who is singing\n"
          ".SH SYNOPSIS\n\\fBwhosings\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIARGUMENTS\\fR]\n"
          ".SH DESCRIPTION\nwhosings learns singers from their recordings, and names the singer of "
          "a new song.\nIt also separates the voice, transcribes melody and notes, measures "
          "intonation,\nand finds a tune from a hum.\n.PP\n"
          "\\fIAUDIO\\fR is any mix of files and folders, or \\- for standard input.\n"
          ".SH COMMANDS\n",
          stream);
    const whosings_command *command;
    for (size_t i = 0; (command = whosings_command_at(i)); i++) {
        write_command(stream, command);
    }
    fputs(".SH OPTIONS\n", stream);
    write_options(stream, false);
    fputs(".SS \"For research\"\n", stream);
    write_options(stream, true);
    fputs(".SH ENVIRONMENT\n.TP\n.B WHOSINGS_DB\nThe database. Without it, "
          "whosings/whosings.db under $XDG_DATA_HOME or \\(ti/.local/share.\n"
          ".TP\n.B WHOSINGS_TOKEN\nThe token of \\fBserve\\fR.\n"
          ".SH \"EXIT STATUS\"\n0 if every file got an answer, 1 if a file or the database "
          "failed, and 2 for a wrong call.\n",
          stream);
}
