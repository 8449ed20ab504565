/* The voice network as a stream: 16 kHz samples go in, and frames come out at most 0.4 s later. */
#ifndef WS_VOICE_VOICE_STREAM_H
#define WS_VOICE_VOICE_STREAM_H

#include "nn/network.h"
#include "voice/frame.h"

/* Loads the voice network (see ws_network_load), and checks that it is one. */
[[nodiscard]] int ws_voice_network_load(const char *folder, ws_network **network, ws_error *error);

typedef struct ws_voice_stream ws_voice_stream;

/* The network must outlast the stream. */
[[nodiscard]] int ws_voice_stream_new(const ws_network *network, ws_masks masks, ws_frame_sink sink,
                                      ws_voice_stream **stream, ws_error *error);
void ws_voice_stream_free(ws_voice_stream *stream);
WS_DEFINE_OWNED(ws_voice_stream, ws_voice_stream_free)

/* Until it finishes, gives only the frames from `first` to before `end`, and saves the work that
 * they do not need. Call it before feeding. */
void ws_voice_stream_limit(ws_voice_stream *stream, size_t first, size_t end);
/* The frames do not depend on how the samples are cut into calls. */
[[nodiscard]] int ws_voice_stream_feed(ws_voice_stream *stream, const float *samples, size_t count,
                                       ws_error *error);
/* Gives the remaining frames, up to number (samples fed) / WS_VOICE_HOP, and starts afresh. */
[[nodiscard]] int ws_voice_stream_finish(ws_voice_stream *stream, ws_error *error);

/* How many frames before and after a frame can change its result. */
size_t ws_voice_stream_memory(const ws_voice_stream *stream);
size_t ws_voice_stream_lookahead(const ws_voice_stream *stream);

#endif
