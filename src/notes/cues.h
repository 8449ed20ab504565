/* What the note network sees of each frame. */
#ifndef WS_NOTES_CUES_H
#define WS_NOTES_CUES_H

#include "voice/timbre.h"

constexpr int WS_CUE_COUNT = 8;
constexpr int WS_CUE_MEMORY = 10;

typedef struct {
    ws_timbre timbre;
    /* The loudness against the recent peak, and how far the pitch has moved over longer spans. */
    uint8_t course[WS_CUE_COUNT];
} ws_cues;

/* Zero it, then open and close `timbre`. */
typedef struct {
    ws_timbre_meter timbre;
    float peak_power;
    float recent_midi[WS_CUE_MEMORY];
} ws_cue_meter;

/* Takes every frame, with its mask, in order. */
void ws_cues_measure(ws_cue_meter *meter, const ws_voice_frame *frame, ws_cues *cues);

#endif
