#include "base/pool.h"

void *ws_pool_calloc(ws_pool *pool, size_t count, size_t item_size) {
    char *memory = calloc(count ? count : 1, item_size);
    if (!ws_strings_keep(&pool->blocks, memory)) {
        pool->is_out_of_memory = true;
        return nullptr;
    }
    return memory;
}

void *ws_pool_copy(ws_pool *pool, const void *bytes, size_t size) {
    void *copy = ws_pool_calloc(pool, size, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

const char *ws_pool_text(ws_pool *pool, const char *text) {
    return text ? ws_pool_copy(pool, text, strlen(text) + 1) : nullptr;
}

int ws_pool_check(const ws_pool *pool, ws_error *error) {
    return pool->is_out_of_memory ? ws_fail_memory(error) : 0;
}

void ws_pool_free(ws_pool *pool) {
    ws_strings_free(&pool->blocks);
    pool->is_out_of_memory = false;
}
