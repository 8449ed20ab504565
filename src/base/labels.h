/* Numbers names in the order in which they first come. Names with one case fold get one number. */
#ifndef WS_BASE_LABELS_H
#define WS_BASE_LABELS_H

#include "base/text.h"

/* Starts zeroed. */
typedef struct {
    ws_strings names; /* each as it was first spelled */
    struct json_t *numbers;
} ws_labels;

[[nodiscard]] int ws_labels_add(ws_labels *labels, const char *name, size_t *number,
                                ws_error *error);
/* The number of a name that is already folded, or SIZE_MAX. */
size_t ws_labels_find(const ws_labels *labels, const char *folded, size_t length);
void ws_labels_free(ws_labels *labels);

#endif
