#include "voice/timbre.h"

#include "dsp/scale.h"

#include <math.h>
#include <stdint.h>

constexpr int GROUP = 4;
constexpr int PITCH_KNOTS = 16;
enum {
    CONTINUES = PITCH_KNOTS,
    RISE,
    FALL,
    LOUDER,
    SOFTER,
    CONFIDENCE
};

constexpr float FULL = 64;
constexpr float LOWEST_KNOT_MIDI = 38;
constexpr float KNOT_SEMITONES = 3;
constexpr float LEAST_POWER = 1e-20F;

int ws_timbre_meter_open(ws_timbre_meter *meter, ws_error *error) {
    *meter = (ws_timbre_meter){.dsp = ws_dsp_kernels_for(ws_isa_best()),
                               .kernels = ws_network_kernels_for(ws_isa_best()),
                               .next_index = SIZE_MAX};
    const ws_mel_settings settings = {WS_SAMPLE_RATE, WS_VOICE_WINDOW, WS_TIMBRE_BANDS, 60,
                                      7400,           WS_MEL_HTK};
    return ws_mel_new(&settings, &meter->mel, error);
}

void ws_timbre_meter_close(ws_timbre_meter *meter) {
    ws_mel_free(meter->mel);
    meter->mel = nullptr;
}

static uint8_t byte(float value) {
    return (uint8_t)(value > 0 ? (value < WS_VALUE_LIMIT ? value + 0.5F : WS_VALUE_LIMIT) : 0);
}

/* Returns the voice's power. */
static float measure_spectrum(const ws_timbre_meter *meter, const ws_voice_frame *frame,
                              uint8_t *spectrum) {
    float power[WS_VOICE_BINS];
    float mixture[WS_TIMBRE_BANDS];
    float voice[WS_TIMBRE_BANDS];
    uint8_t levels[WS_TIMBRE_BANDS];
    meter->dsp->power(&frame->spectrum->re, WS_VOICE_BINS, power);
    ws_mel_apply(meter->mel, power, mixture);
    meter->dsp->multiply(power, frame->mask, WS_VOICE_BINS, power);
    meter->dsp->multiply(power, frame->mask, WS_VOICE_BINS, power);
    ws_mel_apply(meter->mel, power, voice);
    float total = LEAST_POWER;
    for (size_t band = 0; band < WS_TIMBRE_BANDS; band++) {
        total += voice[band];
    }
    meter->kernels->levels(voice, 1 / total, WS_TIMBRE_BANDS, levels);
    for (size_t band = 0; band < WS_TIMBRE_BANDS; band++) {
        uint8_t *at = spectrum + 2 * band - band % GROUP;
        at[0] = levels[band];
        at[GROUP] = byte(FULL * sqrtf(voice[band] / (mixture[band] + LEAST_POWER)));
    }
    return total;
}

void ws_timbre_measure(ws_timbre_meter *meter, const ws_voice_frame *frame, ws_timbre *timbre) {
    *timbre = (ws_timbre){};
    const float power = measure_spectrum(meter, frame, timbre->spectrum);
    const float midi = ws_hz_to_midi(frame->pitch_hz);
    const float knot = fminf(fmaxf((midi - LOWEST_KNOT_MIDI) / KNOT_SEMITONES, 0), PITCH_KNOTS - 1);
    uint8_t *line = timbre->line;
    for (int i = 0; i < PITCH_KNOTS; i++) {
        line[i] = byte(FULL * (1 - fabsf(knot - (float)i) / 2));
    }
    line[CONFIDENCE] = byte(FULL * frame->confidence);
    if (frame->index == meter->next_index) {
        const float semitones = midi - meter->last_midi;
        const float doublings = log2f(power / meter->last_power);
        line[CONTINUES] = byte(FULL / 2);
        line[semitones > 0 ? RISE : FALL] = byte(FULL * sqrtf(fabsf(semitones)));
        line[doublings > 0 ? LOUDER : SOFTER] = byte(FULL * sqrtf(fabsf(doublings)));
    }
    meter->next_index = frame->index + 1;
    meter->last_midi = midi;
    meter->last_power = power;
}
