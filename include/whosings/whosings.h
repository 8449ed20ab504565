#ifndef WHOSINGS_H
#define WHOSINGS_H

#define WHOSINGS_API __attribute__((visibility("default")))

/* What a function that can fail returns. */
typedef enum {
    WHOSINGS_OK = 0,
    WHOSINGS_ERROR_USAGE,    /* a wrong call: an unknown option, a missing argument */
    WHOSINGS_ERROR_INPUT,    /* an input is missing, damaged, past a limit or of no use */
    WHOSINGS_ERROR_OUTPUT,   /* a result could not be written */
    WHOSINGS_ERROR_DATABASE, /* the database could not be opened, read or changed */
    WHOSINGS_ERROR_MODEL,    /* weights are damaged, or a model cannot be fitted */
    WHOSINGS_ERROR_MEMORY,
    WHOSINGS_ERROR_CANCELLED,
    WHOSINGS_ERROR_SOME_FILES, /* a job ran to its end, and has reported the files that failed */
} whosings_code;

/* A failure: its code, and a sentence that names the file and the cause. */
typedef struct {
    whosings_code code;
    char message[1024];
} whosings_error;

#endif
