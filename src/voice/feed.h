/* Drains a reader, of any rate and channels, into an analysis. */
#ifndef WS_VOICE_FEED_H
#define WS_VOICE_FEED_H

#include "audio/reader.h"

/* The next interleaved frames as they were read, and the next samples of the same sound as 16 kHz
 * mono. The second may lag behind the first, and either may be empty. */
typedef int ws_sound_sink(void *context, const float *frames, size_t frame_count, const float *mono,
                          size_t mono_count, ws_error *error);

/* Reads to the end. */
[[nodiscard]] int ws_feed(ws_reader *reader, ws_sound_sink *sink, void *context, ws_error *error);

/* The same, a block at a time. */
typedef struct ws_feeder ws_feeder;

[[nodiscard]] int ws_feeder_new(ws_reader *reader, ws_feeder **feeder, ws_error *error);
void ws_feeder_free(ws_feeder *feeder);
[[nodiscard]] int ws_feeder_next(ws_feeder *feeder, ws_sound_sink *sink, void *context,
                                 ws_error *error);
bool ws_feeder_is_at_end(const ws_feeder *feeder);

#endif
