#include "notes/cues.h"

#include "notes/note.h"

#include <math.h>
#include <stdcountof.h>

constexpr float PEAK_DECAY = 0.977F;    /* a frame: 5 dB a second */
static const size_t LAGS[] = {2, 5, 9}; /* the last is one cycle of vibrato */

static uint8_t scaled(float share) {
    return (uint8_t)lrintf(64 * fminf(fmaxf(share, 0), 1.9F));
}

void ws_cues_measure(ws_cue_meter *meter, const ws_voice_frame *frame, ws_cues *cues) {
    ws_timbre_measure(&meter->timbre, frame, &cues->timbre);
    const float power = meter->timbre.last_power;
    meter->peak_power = fmaxf(power, PEAK_DECAY * meter->peak_power);
    cues->course[0] = scaled(1 + log10f(power / meter->peak_power) / 5);
    cues->course[1] = scaled(sqrtf(power / meter->peak_power));
    const float midi = ws_frame_is_voiced(frame) ? ws_hz_to_midi(frame->pitch_hz) : 0;
    for (size_t i = 0; i < countof(LAGS); i++) {
        const float before =
            meter->recent_midi[(frame->index + WS_CUE_MEMORY - LAGS[i]) % WS_CUE_MEMORY];
        const float rise = midi > 0 && before > 0 ? midi - before : 0;
        cues->course[2 + 2 * i] = scaled(rise / 2);
        cues->course[3 + 2 * i] = scaled(-rise / 2);
    }
    meter->recent_midi[frame->index % WS_CUE_MEMORY] = midi;
}
