/* What the embedding network sees of each voiced frame. */
#ifndef WS_VOICE_TIMBRE_H
#define WS_VOICE_TIMBRE_H

#include "dsp/mel.h"
#include "kernels/dsp_kernels.h"
#include "kernels/network_kernels.h"
#include "voice/frame.h"

constexpr int WS_TIMBRE_BANDS = 80;
constexpr int WS_TIMBRE_LINE_SIZE = 24;

typedef struct {
    /* For each four mel bands: the separated voice's levels, then its shares of the mixture. */
    uint8_t spectrum[2 * WS_TIMBRE_BANDS];
    /* The pitch, and how it and the loudness move. */
    uint8_t line[WS_TIMBRE_LINE_SIZE];
} ws_timbre;

typedef struct {
    ws_mel *mel;
    const ws_dsp_kernels *dsp;
    const ws_network_kernels *kernels;
    size_t next_index; /* of the frame that would continue the line */
    float last_midi, last_power;
} ws_timbre_meter;

/* Close the meter also when opening fails. */
[[nodiscard]] int ws_timbre_meter_open(ws_timbre_meter *meter, ws_error *error);
void ws_timbre_meter_close(ws_timbre_meter *meter);

/* Takes the voiced frames, with their masks, in order. */
void ws_timbre_measure(ws_timbre_meter *meter, const ws_voice_frame *frame, ws_timbre *timbre);

#endif
