#include "base/hash.h"

#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
#include <stdio.h>

int ws_hasher_new(ws_hasher **hasher, ws_error *error) {
    *hasher = av_murmur3_alloc();
    if (!*hasher) {
        return ws_fail_memory(error);
    }
    av_murmur3_init(*hasher);
    return 0;
}

void ws_hasher_add(ws_hasher *hasher, const void *bytes, size_t size) {
    av_murmur3_update(hasher, bytes, size);
}

ws_hash ws_hasher_finish(ws_hasher *hasher) {
    uint8_t digest[16];
    av_murmur3_final(hasher, digest);
    ws_hash hash;
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(hash.text + 2 * i, 3, "%02x", digest[i]);
    }
    return hash;
}

void ws_hasher_free(ws_hasher *hasher) {
    av_free(hasher);
}

int ws_hash_bytes(const void *bytes, size_t size, ws_hash *hash, ws_error *error) {
    ws_hasher *hasher;
    WS_TRY(ws_hasher_new(&hasher, error));
    ws_hasher_add(hasher, bytes, size);
    *hash = ws_hasher_finish(hasher);
    ws_hasher_free(hasher);
    return 0;
}
