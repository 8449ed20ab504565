/* Drains a reader, of any rate and channels, into an analysis. */
#ifndef WS_VOICE_BLOCK_READER_H
#define WS_VOICE_BLOCK_READER_H

#include "audio/reader.h"

/* The next interleaved frames as they were read, and the next samples of the same sound as 16 kHz
 * mono. The second may lag behind the first, and either may be empty. */
typedef int ws_sound_sink(void *context, const float *frames, size_t frame_count, const float *mono,
                          size_t mono_count, ws_error *error);

/* Reads to the end. */
[[nodiscard]] int ws_read_blocks(ws_reader *reader, ws_sound_sink *sink, void *context,
                                 ws_error *error);

/* The same, a block at a time. */
typedef struct ws_block_reader ws_block_reader;

[[nodiscard]] int ws_block_reader_new(ws_reader *reader, ws_block_reader **blocks, ws_error *error);
void ws_block_reader_free(ws_block_reader *blocks);
[[nodiscard]] int ws_block_reader_next(ws_block_reader *blocks, ws_sound_sink *sink, void *context,
                                       ws_error *error);
bool ws_block_reader_is_at_end(const ws_block_reader *blocks);

#endif
