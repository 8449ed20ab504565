#include "voice/melody.h"

#include "nn/pass.h"
#include "voice/ear.h"

int ws_hear(const ws_network *network, ws_reader *reader, bool masks, ws_frame_sink sink,
            ws_error *error) {
    ws_ear *ear = NULL;
    WS_TRY(ws_ear_new(network, masks, sink, &ear, error));
    float samples[WS_PASS_BLOCK * WS_VOICE_HOP];
    size_t count = WS_COUNT(samples);
    int status = 0;
    while (!status && count == WS_COUNT(samples)) {
        status = ws_reader_read(reader, samples, WS_COUNT(samples), &count, error);
        status = status ? status : ws_ear_feed(ear, samples, count, error);
    }
    status = status ? status : ws_ear_finish(ear, error);
    ws_ear_free(ear);
    return status;
}

static int append(void *context, const ws_voice_frame *frame, ws_error *error) {
    ws_melody *melody = context;
    melody->voiced_count += ws_frame_is_voiced(frame);
    WS_TRY(ws_array_push(&melody->confidence, frame->confidence, error));
    return ws_array_push(&melody->pitch_hz, ws_frame_is_voiced(frame) ? frame->pitch_hz : 0, error);
}

ws_frame_sink ws_melody_sink(ws_melody *melody) {
    return (ws_frame_sink){append, melody};
}

void ws_melody_free(ws_melody *melody) {
    ws_array_free(&melody->pitch_hz);
    ws_array_free(&melody->confidence);
    melody->voiced_count = 0;
}
