#ifndef PACKAGING_COMPLETIONS_H
#define PACKAGING_COMPLETIONS_H

#include <stdio.h>

/* Three shell functions that list the commands, a command's options and an option's values.
 * completion.bash and completion.zsh are put after them. */
void write_completion_tables(FILE *stream);
void write_fish_completions(FILE *stream);

#endif
