#include "base/resource.h"

#include <string.h>

const void *ws_resource_find(const char *name, size_t *size) {
    for (const ws_resource *resource = ws_resources; resource->name; resource++) {
        if (strcmp(resource->name, name) == 0) {
            if (size) {
                *size = (size_t)(resource->end - resource->start);
            }
            return resource->start;
        }
    }
    return NULL;
}
