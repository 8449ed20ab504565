/* Whether a recording has a voice at all, and how much. Over minutes of instruments a few frames
 * are always taken for one, so it takes many sure frames close together. */
#ifndef WS_VOICE_PRESENCE_H
#define WS_VOICE_PRESENCE_H

#include "voice/frame.h"

constexpr int WS_PRESENCE_WINDOW_FRAMES = 200;

/* Starts zeroed. */
typedef struct {
    size_t frame_count, voiced_count;
    size_t sure_count, most_sure_count; /* in the latest window, and in any */
    bool is_sure[WS_PRESENCE_WINDOW_FRAMES];
} ws_presence;

void ws_presence_add(ws_presence *presence, const ws_voice_frame *frame);
/* A sink that adds to `presence`. */
ws_frame_sink ws_presence_sink(ws_presence *presence);
/* Seconds of voice; 0 if there is none. */
double ws_presence_voice_s(const ws_presence *presence);

#endif
