/* The voice network over a whole input. `network` comes from ws_voice_network_load, and the sinks
 * are called on the calling thread. */
#ifndef WS_VOICE_NETWORK_SEPARATION_H
#define WS_VOICE_NETWORK_SEPARATION_H

#include "nn/network.h"
#include "voice/separation.h"

/* Gives every frame to `sink`. */
[[nodiscard]] int ws_run_voice_network(const ws_network *network, ws_reader *reader, ws_masks masks,
                                       ws_frame_sink sink, ws_error *error);

extern const ws_separation ws_network_separation;

#endif
