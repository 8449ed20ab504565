#ifndef PACKAGING_MANUAL_H
#define PACKAGING_MANUAL_H

#include <stdio.h>

/* whosings(1), in roff. */
void write_manual(FILE *stream);

#endif
