#include "base/labels.h"

#include <jansson.h>
#include <stdint.h>
#include <string.h>

int ws_labels_add(ws_labels *labels, const char *name, size_t *number, ws_error *error) {
    if (!labels->numbers) {
        labels->numbers = json_object();
    }
    char *key = ws_text_fold(name);
    const json_t *known = json_object_get(labels->numbers, key);
    *number = known ? (size_t)json_integer_value(known) : labels->names.count;
    const bool has_failed =
        !known && (json_object_set_new(labels->numbers, key, json_integer((json_int_t)*number)) ||
                   !ws_strings_keep(&labels->names, strdup(name)));
    free(key);
    return has_failed ? ws_fail_memory(error) : 0;
}

size_t ws_labels_find(const ws_labels *labels, const char *folded, size_t length) {
    const json_t *known = json_object_getn(labels->numbers, folded, length);
    return known ? (size_t)json_integer_value(known) : SIZE_MAX;
}

void ws_labels_free(ws_labels *labels) {
    json_decref(labels->numbers);
    labels->numbers = nullptr;
    ws_strings_free(&labels->names);
}
