/* The sung pitch of a whole input. */
#ifndef WS_VOICE_MELODY_H
#define WS_VOICE_MELODY_H

#include "voice/network_separation.h"
#include "voice/presence.h"

/* A value for each frame. Frame i is i x WS_VOICE_HOP_S after the reader's start_s. A zeroed one is
 * empty. */
typedef struct {
    ws_floats pitch_hz; /* 0 where nobody sings */
    ws_floats confidence;
    ws_presence presence;
} ws_melody;

[[nodiscard]] int ws_melody_add(ws_melody *melody, const ws_voice_frame *frame, ws_error *error);
/* After the last frame: whether there is a voice. If not, every pitch becomes 0. */
bool ws_melody_settle(ws_melody *melody);
void ws_melody_free(ws_melody *melody);

#endif
