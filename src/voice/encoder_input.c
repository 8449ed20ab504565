#include "voice/encoder_input.h"

#include <stdcountof.h>
#include <string.h>

constexpr size_t FFT_SIZE = 512;
constexpr float LEAST_POWER = 1e-24F;

int ws_encoder_meter_open(ws_encoder_meter *meter, ws_error *error) {
    *meter = (ws_encoder_meter){.dsp = ws_dsp_kernels_for(ws_isa_best())};
    ws_hann_window(meter->long_window, WS_VOICE_WINDOW);
    ws_hann_window(meter->short_window, WS_ENCODER_INPUT_WINDOW);
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &meter->inverse, error));
    WS_TRY(ws_fft_new(FFT_SIZE, &meter->forward, error));
    const ws_mel_settings settings = {WS_SAMPLE_RATE,       FFT_SIZE,     WS_ENCODER_BANDS, 0,
                                      WS_SAMPLE_RATE / 2.0, WS_MEL_SLANEY};
    return ws_mel_new(&settings, &meter->mel, error);
}

void ws_encoder_meter_close(ws_encoder_meter *meter) {
    ws_fft_free(meter->inverse);
    ws_fft_free(meter->forward);
    ws_mel_free(meter->mel);
    *meter = (ws_encoder_meter){};
}

void ws_encoder_meter_reset(ws_encoder_meter *meter) {
    memset(meter->sound, 0, sizeof meter->sound);
}

void ws_encoder_measure(ws_encoder_meter *meter, const ws_voice_frame *frame,
                        ws_encoder_frame *result) {
    ws_complex voice[WS_VOICE_BINS];
    ws_frame_voice(frame, voice);
    float *const end = meter->sound + countof(meter->sound);
    meter->dsp->add_product(ws_fft_inverse(meter->inverse, voice), meter->long_window,
                            WS_VOICE_WINDOW, end - WS_VOICE_WINDOW);
    for (size_t half = 0; half < 2; half++) {
        float power[FFT_SIZE / 2 + 1];
        ws_fft_power(meter->forward, meter->sound + half * WS_VOICE_HOP / 2, meter->short_window,
                     WS_ENCODER_INPUT_WINDOW, power);
        ws_mel_apply(meter->mel, power, result->bands[half]);
        meter->dsp->log(result->bands[half], WS_ENCODER_BANDS, LEAST_POWER);
    }
    memmove(meter->sound, meter->sound + WS_VOICE_HOP,
            sizeof meter->sound - WS_VOICE_HOP * sizeof(float));
    memset(end - WS_VOICE_HOP, 0, WS_VOICE_HOP * sizeof(float));
}
