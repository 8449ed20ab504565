/* Growable arrays. A zeroed one is empty; free(array.items) or ws_array_free releases it. The
 * macros that grow one give 0, or WHOSINGS_ERROR_MEMORY and leave it as it was. */
#ifndef WS_BASE_ARRAY_H
#define WS_BASE_ARRAY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define WS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WS_MAX(a, b) ((a) > (b) ? (a) : (b))

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define WS_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef WS_ARRAY(float) ws_floats;
typedef WS_ARRAY(unsigned char) ws_bytes;

/* Makes room for `extra` items after the last. */
#define ws_array_reserve(array, extra, error)                                                      \
    ws_array_grow(&(array)->items, &(array)->capacity, (array)->count, (extra),                    \
                  sizeof *(array)->items, (error))

#define ws_array_push(array, item, error)                                                          \
    (ws_array_reserve((array), 1, (error)) ? (int)WHOSINGS_ERROR_MEMORY                            \
                                           : ((array)->items[(array)->count++] = (item), 0))

/* Appends `extra` items from `source`, or zeroed ones if that is null. */
#define ws_array_append(array, source, extra, error)                                               \
    ws_array_copy_in(&(array)->items, &(array)->capacity, &(array)->count, (source), (extra),      \
                     sizeof *(array)->items, (error))

/* Removes the first `dropped` items. */
#define ws_array_drop(array, dropped)                                                              \
    ws_array_shift((array)->items, &(array)->count, (dropped), sizeof *(array)->items)

#define ws_array_free(array)                                                                       \
    (free((array)->items), (array)->items = nullptr, (void)((array)->count = (array)->capacity = 0))

[[nodiscard]] int ws_array_grow(void *items_address, size_t *capacity, size_t count, size_t extra,
                                size_t item_size, ws_error *error);
[[nodiscard]] int ws_array_copy_in(void *items_address, size_t *capacity, size_t *count,
                                   const void *source, size_t extra, size_t item_size,
                                   ws_error *error);
void ws_array_shift(void *items, size_t *count, size_t dropped, size_t item_size);

/* Zeroed memory on a 64-byte boundary, released with free. Null if there is none. */
[[nodiscard]] void *ws_aligned_calloc(size_t count, size_t item_size);

#endif
