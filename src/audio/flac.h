/* Decodes the short mono 16-bit FLAC streams that audio/writer.h makes. The reader does that too,
 * but its search for frame boundaries costs more than the decoding. */
#ifndef WS_AUDIO_FLAC_H
#define WS_AUDIO_FLAC_H

#include "base/error.h"

/* Fails with WHOSINGS_ERROR_INPUT unless the stream is whole and has exactly `count` samples. */
[[nodiscard]] int ws_flac_decode(const void *bytes, size_t size, float gain, float *samples,
                                 size_t count, ws_error *error);

#endif
