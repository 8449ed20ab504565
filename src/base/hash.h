/* Content hashes: 128-bit MurmurHash3 as hexadecimal text. They tell copies apart, and are no
 * defence against forgery. */
#ifndef WS_BASE_HASH_H
#define WS_BASE_HASH_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char text[33];
} ws_hash;

[[nodiscard]] int ws_hash_bytes(const void *bytes, size_t size, ws_hash *hash, ws_error *error);

/* The same for bytes that come in pieces. Released with ws_hasher_free. */
typedef struct AVMurMur3 ws_hasher;

[[nodiscard]] int ws_hasher_new(ws_hasher **hasher, ws_error *error);
void ws_hasher_add(ws_hasher *hasher, const void *bytes, size_t size);
ws_hash ws_hasher_finish(ws_hasher *hasher);
void ws_hasher_free(ws_hasher *hasher);
WS_DEFINE_OWNED(ws_hasher, ws_hasher_free)

#endif
