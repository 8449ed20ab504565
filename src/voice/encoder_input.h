/* What the encoder sees. It learned from waveforms, so the voiced frames are masked and joined into
 * one, and that is analysed with Whisper's shorter window. */
#ifndef WS_VOICE_ENCODER_INPUT_H
#define WS_VOICE_ENCODER_INPUT_H

#include "dsp/mel.h"
#include "kernels/dsp_kernels.h"
#include "nn/encoder.h"
#include "voice/frame.h"

constexpr size_t WS_ENCODER_INPUT_WINDOW = 400;

typedef struct {
    ws_fft *inverse, *forward;
    ws_mel *mel;
    const ws_dsp_kernels *dsp;
    float long_window[WS_VOICE_WINDOW];
    float short_window[WS_ENCODER_INPUT_WINDOW];
    /* Some finished samples, then the frames that still overlap. */
    float sound[WS_ENCODER_INPUT_WINDOW - WS_VOICE_HOP / 2 + WS_VOICE_WINDOW];
} ws_encoder_meter;

/* Close the meter also when opening fails. */
[[nodiscard]] int ws_encoder_meter_open(ws_encoder_meter *meter, ws_error *error);
void ws_encoder_meter_close(ws_encoder_meter *meter);
/* Forgets the frames so far. */
void ws_encoder_meter_reset(ws_encoder_meter *meter);

/* Takes the voiced frames, with their masks, in order. The result lags by about 30 ms. */
void ws_encoder_measure(ws_encoder_meter *meter, const ws_voice_frame *frame,
                        ws_encoder_frame *result);

#endif
