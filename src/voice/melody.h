/* The sung pitch of a whole input. */
#ifndef WS_VOICE_MELODY_H
#define WS_VOICE_MELODY_H

#include "audio/reader.h"
#include "base/array.h"
#include "nn/network.h"
#include "voice/frame.h"

/* Gives every frame of a 16 kHz mono reader to `sink`, on the calling thread. `network` comes from
 * ws_voice_network_load. */
int ws_hear(const ws_network *network, ws_reader *reader, bool masks, ws_frame_sink sink,
            ws_error *error);

/* A value for each frame. Frame i is i x WS_VOICE_HOP_S after the reader's start_s. A zeroed one is
 * empty. */
typedef struct {
    ws_floats pitch_hz; /* 0 where nobody sings */
    ws_floats confidence;
    size_t voiced_count;
} ws_melody;

/* A sink that appends to `melody`. */
ws_frame_sink ws_melody_sink(ws_melody *melody);
void ws_melody_free(ws_melody *melody);

#endif
