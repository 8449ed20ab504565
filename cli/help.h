/* The help, from the library's tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>
#include <whosings/jobs.h>

/* Whether this is the first word of two-word commands, as "singers" is. */
bool help_is_group(const char *word);
/* The commands of a group, or with null, all. */
void help_print_overview(FILE *stream, const char *group);
void help_print_command(FILE *stream, const whosings_command *command);

#endif
