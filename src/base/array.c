#include "base/array.h"

#include <stdint.h>
#include <string.h>

constexpr int FIRST_CAPACITY = 8;
constexpr int ALIGNMENT = 64;

int ws_array_grow(void *items_address, size_t *capacity, size_t count, size_t extra,
                  size_t item_size, ws_error *error) {
    if (*capacity && extra <= *capacity - count) {
        return 0;
    }
    if (extra > SIZE_MAX / 2 - count) {
        return ws_fail_memory(error);
    }
    const size_t wanted = WS_MAX(count + extra, *capacity + *capacity / 2 + FIRST_CAPACITY);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items) {
        return ws_fail_memory(error);
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return 0;
}

int ws_array_copy_in(void *items_address, size_t *capacity, size_t *count, const void *source,
                     size_t extra, size_t item_size, ws_error *error) {
    WS_TRY(ws_array_grow(items_address, capacity, *count, extra, item_size, error));
    char *items;
    memcpy(&items, items_address, sizeof items);
    if (source) {
        memcpy(items + *count * item_size, source, extra * item_size);
    } else {
        memset(items + *count * item_size, 0, extra * item_size);
    }
    *count += extra;
    return 0;
}

void ws_array_shift(void *items, size_t *count, size_t dropped, size_t item_size) {
    dropped = WS_MIN(dropped, *count);
    *count -= dropped;
    if (dropped) {
        memmove(items, (char *)items + dropped * item_size, *count * item_size);
    }
}

void *ws_aligned_calloc(size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 2 / item_size) {
        return nullptr;
    }
    const size_t size = (count * item_size / ALIGNMENT + 1) * ALIGNMENT;
    void *memory = aligned_alloc(ALIGNMENT, size);
    return memory ? memset(memory, 0, size) : nullptr;
}
