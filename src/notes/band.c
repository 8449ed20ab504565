/* The circular mean, modulo a semitone, of the spectral peaks that the mask leaves to the band
 * (Dressler and Streich, 2007). Noise and drums point every way, and so add up to nothing. Only
 * a band that plays under the voice counts, and not an introduction or a voice that was missed. */
#include "notes/band.h"

#include "dsp/scale.h"

/* From 170 Hz, where a peak's place is good to a few cents, to 2 kHz. */
constexpr int FIRST_BIN = 11;
constexpr int END_BIN = 128;
constexpr float MAX_BAND_MASK = 0.25F;
/* Windows overlap, so the frames between add little. */
constexpr int FRAME_STEP = 3;
/* Chosen on the train rows of MIR-1K, SSVD and NUS, alone and over their bands. */
constexpr double MIN_TUNED_SHARE = 0.015; /* of the voice's peaks */
constexpr double MIN_AGREEMENT = 0.08;

static float power(ws_complex bin) {
    return bin.re * bin.re + bin.im * bin.im;
}

void ws_band_meter_add(ws_band_meter *meter, const ws_voice_frame *frame) {
    for (int bin = FIRST_BIN; frame->index % FRAME_STEP == 0 && bin < END_BIN; bin++) {
        const ws_complex *at = frame->spectrum + bin;
        if (power(at[0]) <= power(at[-1]) || power(at[0]) < power(at[1])) {
            continue;
        }
        const float height = sqrtf(power(at[0]));
        const float sung_height = ws_frame_is_voiced(frame) ? height : 0;
        if (frame->mask[bin] > MAX_BAND_MASK) {
            meter->voice_sum += sung_height * frame->mask[bin];
            continue;
        }
        const float shift = ws_hann_peak_shift(sqrtf(power(at[-1])), height, sqrtf(power(at[1])));
        const float midi = ws_hz_to_midi(((float)bin + shift) * WS_VOICE_BIN_HZ);
        const float angle = 2 * (float)M_PI * (midi - floorf(midi));
        meter->band_sum += sung_height;
        meter->under_x += sung_height * cosf(angle);
        meter->under_y += sung_height * sinf(angle);
        meter->x += height * cosf(angle);
        meter->y += height * sinf(angle);
    }
}

ws_band ws_band_of(const ws_band_meter *meter) {
    const double tuned = hypot(meter->under_x, meter->under_y);
    return (ws_band){tuned > MIN_TUNED_SHARE * meter->voice_sum &&
                         tuned > MIN_AGREEMENT * meter->band_sum,
                     atan2(meter->y, meter->x) / (2 * M_PI)};
}
