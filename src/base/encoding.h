/* Text from files, as UTF-8. Each function gives memory for the caller to free, or null. */
#ifndef WS_BASE_ENCODING_H
#define WS_BASE_ENCODING_H

#include <stddef.h>

/* `encoding` is a name of iconv's. What is not valid in it is left out. `*length`, unless that is
 * null, takes the result's, which may hold zero bytes. */
[[nodiscard]] char *ws_decode(const void *bytes, size_t size, const char *encoding, size_t *length);

/* For a format that does not state its encoding: that of a byte order mark, or else UTF-8 if it is
 * valid, or else Windows-1252, which takes in Latin-1. */
[[nodiscard]] char *ws_decode_unstated(const void *bytes, size_t size);

#endif
