/* Prints the man page or a shell's completions, from the library's table of commands. */
#include "packaging/completions.h"
#include "packaging/manual.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *kind = argc == 2 ? argv[1] : "";
    if (strcmp(kind, "man") == 0) {
        write_manual(stdout);
    } else if (strcmp(kind, "bash") == 0 || strcmp(kind, "zsh") == 0) {
        fputs(*kind == 'z' ? "#compdef whosings\n" : "", stdout);
        write_completion_tables(stdout);
    } else if (strcmp(kind, "fish") == 0) {
        write_fish_completions(stdout);
    } else {
        fputs("Usage: describe man|bash|zsh|fish\n", stderr);
        return EXIT_FAILURE;
    }
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
