/* The voice network as a stream: 16 kHz samples go in, and frames come out at most 0.4 s later. */
#ifndef WS_VOICE_EAR_H
#define WS_VOICE_EAR_H

#include "nn/network.h"
#include "voice/frame.h"

/* Loads the voice network (see ws_network_load), and checks that it is one. */
[[nodiscard]] int ws_voice_network_load(const char *folder, ws_network **network, ws_error *error);

typedef struct ws_ear ws_ear;

/* The network must outlast the ear. */
[[nodiscard]] int ws_ear_new(const ws_network *network, ws_masks masks, ws_frame_sink sink,
                             ws_ear **ear, ws_error *error);
void ws_ear_free(ws_ear *ear);

/* Until it finishes, gives only the frames from `first` to before `end`, and saves the work that
 * they do not need. Call it before feeding. */
void ws_ear_limit(ws_ear *ear, size_t first, size_t end);
/* The frames do not depend on how the samples are cut into calls. */
[[nodiscard]] int ws_ear_feed(ws_ear *ear, const float *samples, size_t count, ws_error *error);
/* Gives the remaining frames, up to number (samples fed) / WS_VOICE_HOP, and starts afresh. */
[[nodiscard]] int ws_ear_finish(ws_ear *ear, ws_error *error);

/* How many frames before and after a frame can change its result. */
size_t ws_ear_memory(const ws_ear *ear);
size_t ws_ear_lookahead(const ws_ear *ear);

#endif
