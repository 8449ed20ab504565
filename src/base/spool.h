/* A private temporary file with no name, so that nothing is left behind however the process ends.
 */
#ifndef WS_BASE_SPOOL_H
#define WS_BASE_SPOOL_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct {
    bool is_open;
    int descriptor;
    int64_t size;
} ws_spool;

/* The first call makes the file, under $TMPDIR. Gives 0, or -1 with the cause in errno. */
[[nodiscard]] int ws_spool_append(ws_spool *spool, const void *bytes, size_t size);
void ws_spool_close(ws_spool *spool);

#endif
