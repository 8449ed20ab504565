/* What the tests of the collection share. */
#ifndef TESTS_SUPPORT_COLLECTION_H
#define TESTS_SUPPORT_COLLECTION_H

#include "support/shell.h"

/* Each follows a command, and leaves one line of a column's values. */
#define COLUMN(numbers) " --csv | cut -d, -f" #numbers " | tail -n +2 | tr '\\n' ' '"
#define STATUSES COLUMN(2)
#define FILES " --csv | cut -d, -f1 | tail -n +2 | sed 's,.*/,,' | sort -u | tr '\\n' ' '"

/* Defines `tag FROM TO ARTIST [OPTIONS...]`, which makes TO's folder too. */
#define TAG                                                                                        \
    "tag() { mkdir -p \"$(dirname \"$2\")\";"                                                      \
    " ff -i \"$1\" -metadata \"artist=$3\" \"${@:4}\" \"$2\"; };"

/* m/Bass/B<1 to 3>.wav, m/Soprano/S<1 to 3>.wav, m/tone.wav, and bass.wav outside the folder. */
void test_write_collection(void);

#endif
