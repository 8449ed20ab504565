/* What the voice network sees of each frame. */
#ifndef WS_VOICE_FEATURES_H
#define WS_VOICE_FEATURES_H

#include "kernels/dsp_kernels.h"
#include "kernels/network_kernels.h"
#include "voice/frame.h"

#include <stddef.h>
#include <stdint.h>

constexpr int WS_VOICE_BANDS = 256;
constexpr int WS_VOICE_SINGLE_BANDS = 160; /* the lowest bands are one bin each */
constexpr int WS_VOICE_NARROW_BANDS = 224; /* and up to here two; the rest are seven */
constexpr int WS_VOICE_RUMBLE_BINS = 3;    /* ignored, so that a DC offset changes nothing */
constexpr int WS_VOICE_LOWEST_MIDI = 28;
constexpr int WS_VOICE_SEMITONES = 64;
constexpr int WS_VOICE_STEPS_PER_SEMITONE = 4;
constexpr int WS_VOICE_PITCH_BINS = WS_VOICE_SEMITONES * WS_VOICE_STEPS_PER_SEMITONE;
constexpr int WS_VOICE_BAND_FEATURES = 2 * WS_VOICE_BANDS;
constexpr int WS_VOICE_HARMONIC_FEATURES = 18 * WS_VOICE_PITCH_BINS;
/* Levels are relative to this many frames, so features depend on nothing earlier. */
constexpr int WS_VOICE_LEVEL_FRAMES = 50;
constexpr int WS_VOICE_AXIS_STEPS = 480;

/* One step of the logarithmic frequency axis. A narrow one blends the bins `first` and `last`. For
 * a wide one they are two places in a table of peaks, whose spans together cover its bins. */
typedef struct {
    uint16_t first, middle, last;
    uint16_t weight; /* of `last`, in 256ths, where the step lies between two bins */
} ws_axis_step;

typedef struct {
    ws_axis_step axis[WS_VOICE_AXIS_STEPS];
    int interpolated_steps, audible_steps;
    float tilt[WS_VOICE_BINS - 1];
    float phases[4 * (WS_VOICE_BINS - 1)];
    float powers[WS_VOICE_LEVEL_FRAMES];
    size_t frame_count;
    const ws_dsp_kernels *dsp;
    const ws_network_kernels *kernels;
} ws_voice_features;

void ws_voice_features_start(ws_voice_features *features);

/* Takes the next frame's spectrum. */
void ws_voice_features_next(ws_voice_features *features, const ws_complex *spectrum,
                            uint8_t bands[WS_VOICE_BAND_FEATURES],
                            uint8_t harmonics[WS_VOICE_HARMONIC_FEATURES]);

/* The first bin of a band. Band WS_VOICE_BANDS starts at the Nyquist bin. */
static inline int ws_voice_band_start(int band) {
    constexpr int SINGLE = WS_VOICE_SINGLE_BANDS;
    constexpr int DOUBLE = WS_VOICE_NARROW_BANDS - SINGLE;
    constexpr int WIDE_BINS = 7;
    if (band <= SINGLE) {
        return band;
    }
    if (band <= SINGLE + DOUBLE) {
        return SINGLE + 2 * (band - SINGLE);
    }
    return SINGLE + 2 * DOUBLE + WIDE_BINS * (band - SINGLE - DOUBLE);
}

#endif
