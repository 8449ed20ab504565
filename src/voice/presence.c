#include "voice/presence.h"

#include <math.h>

/* With these, all of the produced songs in docs/measurements.md have a voice, and the instrumental,
 * whose lead guitar fools a sixth of the frames, has none. The margin is about four frames each
 * way. */
constexpr float SURE_CONFIDENCE = 0.95F;
constexpr int LEAST_SURE_FRAMES = 10;
constexpr int MOST_SURE_FRAMES = 60;
constexpr double SURE_SHARE = 0.05;

void ws_presence_add(ws_presence *presence, const ws_voice_frame *frame) {
    bool *slot = &presence->is_sure[presence->frame_count++ % WS_PRESENCE_WINDOW_FRAMES];
    presence->sure_count -= *slot;
    *slot = frame->confidence > SURE_CONFIDENCE;
    presence->sure_count += *slot;
    presence->most_sure_count = WS_MAX(presence->most_sure_count, presence->sure_count);
    presence->voiced_count += ws_frame_is_voiced(frame);
}

[[nodiscard]] static int take(void *presence, const ws_voice_frame *frame, ws_error *) {
    ws_presence_add(presence, frame);
    return 0;
}

ws_frame_sink ws_presence_sink(ws_presence *presence) {
    return (ws_frame_sink){take, presence};
}

double ws_presence_voice_s(const ws_presence *presence) {
    /* A longer recording has more chances to fool the network, so it needs more. */
    const double needed =
        fmin(fmax(SURE_SHARE * (double)presence->frame_count, LEAST_SURE_FRAMES), MOST_SURE_FRAMES);
    return (double)presence->most_sure_count >= needed
               ? (double)presence->voiced_count * WS_VOICE_HOP_S
               : 0;
}
