/* The weight files that are built into the library. */
#ifndef WS_NN_EMBEDDED_H
#define WS_NN_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *name; /* of the file in models/, without ".weights" */
    const unsigned char *bytes;
    size_t size;
} ws_weight_file;

/* Ends with a null name. */
extern const ws_weight_file ws_built_in_weights[];

#endif
