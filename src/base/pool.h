/* The memory of one public result, freed together. Building never returns an
 * error: a pool remembers that memory ran out. A zeroed one is empty. */
#ifndef WS_BASE_POOL_H
#define WS_BASE_POOL_H

#include "base/text.h"

typedef struct {
    ws_strings blocks;
    bool is_out_of_memory;
} ws_pool;

/* A copy; null for null. */
const char *ws_pool_text(ws_pool *pool, const char *text);
/* A copy, or null. */
void *ws_pool_copy(ws_pool *pool, const void *bytes, size_t size);
/* `ws_pool_item(pool, whosings_note, .midi = 60)` */
#define ws_pool_item(pool, type, ...)                                                              \
    ((type *)ws_pool_copy((pool), &(type){__VA_ARGS__}, sizeof(type)))
/* Zeroed memory, or null. */
void *ws_pool_calloc(ws_pool *pool, size_t count, size_t item_size);

/* Fails if memory ran out. */
[[nodiscard]] int ws_pool_check(const ws_pool *pool, ws_error *error);
void ws_pool_free(ws_pool *pool);

#endif
