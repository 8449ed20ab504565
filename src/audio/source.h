/* The bytes of an input, at any offset. A pipe is copied to an unnamed temporary file as it is
 * read, because some formats keep their index at the end; a live one is only read forwards. */
#ifndef WS_AUDIO_SOURCE_H
#define WS_AUDIO_SOURCE_H

#include "audio/input.h"

typedef struct ws_source ws_source;

/* `input` must outlive the source. */
[[nodiscard]] int ws_source_open(const ws_input *input, ws_source **source, ws_error *error);
void ws_source_close(ws_source *source);
WS_DEFINE_OWNED(ws_source, ws_source_close)

bool ws_source_can_seek(const ws_source *source);
/* Reads up to `capacity` bytes. `*count` is 0 only at the end. */
[[nodiscard]] int ws_source_read(ws_source *source, int64_t offset, void *bytes, size_t capacity,
                                 size_t *count, ws_error *error);
/* For a source that can seek. Reads a pipe to its end. */
[[nodiscard]] int ws_source_size(ws_source *source, int64_t *size, ws_error *error);

/* Copies an input that is not live, so that it can be read more than once: a descriptor is read to
 * its end, and becomes an extent. `held` lasts until `*source`, which may be null, is closed. Close
 * it also after a failure. */
[[nodiscard]] int ws_input_hold(const ws_input *input, ws_source **source, ws_input *held,
                                ws_error *error);

/* The start of bytes or of an extent, which may have no extension to say what they are. Empty for
 * other inputs. */
typedef struct {
    uint8_t bytes[64];
    size_t size;
} ws_input_head;

ws_input_head ws_input_peek(const ws_input *input);

/* Appends a whole small file, such as a table or a MIDI file, and fails if it has more than
 * `limit_mib` MiB. The caller frees `bytes`, also after a failure. */
[[nodiscard]] int ws_input_read_bytes(const ws_input *input, size_t limit_mib, ws_bytes *bytes,
                                      ws_error *error);

#endif
