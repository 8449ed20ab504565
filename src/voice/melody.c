#include "voice/melody.h"

int ws_melody_add(ws_melody *melody, const ws_voice_frame *frame, ws_error *error) {
    ws_presence_add(&melody->presence, frame);
    WS_TRY(ws_array_push(&melody->confidence, frame->confidence, error));
    return ws_array_push(&melody->pitch_hz, ws_frame_is_voiced(frame) ? frame->pitch_hz : 0, error);
}

bool ws_melody_settle(ws_melody *melody) {
    const bool has_voice = ws_presence_voice_s(&melody->presence) > 0;
    for (size_t i = 0; !has_voice && i < melody->pitch_hz.count; i++) {
        melody->pitch_hz.items[i] = 0;
    }
    return has_voice;
}

void ws_melody_free(ws_melody *melody) {
    ws_array_free(&melody->pitch_hz);
    ws_array_free(&melody->confidence);
    melody->presence = (ws_presence){};
}
