/* Two 7-bit values for each bin of the spectrum: its level against the last second's, and how
 * steadily its phase advances, which is high for keys and strings and low for a voice.
 *
 * They are laid out twice. `bands` runs along frequency, in groups of eight. `harmonics` gives each
 * candidate pitch the values at its multiples, as in the harmonic CQT of Bittner et al. (2017). */
#include "voice/features.h"

#include "dsp/scale.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdcountof.h>
#include <string.h>

constexpr int BINS = WS_VOICE_BINS - 1;
constexpr int GROUP = 8;
constexpr int OCTAVE = 48;
constexpr int PEAK_ROWS = 4; /* the widest step has under 2^PEAK_ROWS bins */

/* A voice falls about 3 dB an octave above here; lifting it keeps the top within 7 bits. */
constexpr float TILT_HZ = 500;
/* Keeps a sudden sound's peak at most 4 dB over the reference. */
constexpr float OWN_FRAME_SHARE = 0.25F;

/* Steps from half the pitch to 0.5, 1, 1.5, 2, 3, ... 12 times the pitch. */
static const int LEVEL_STEPS[] = {0, 48, 76, 96, 124, 144, 159, 172, 183, 192, 200, 207, 214, 220};
static const int STEADINESS_STEPS[] = {48, 96, 124, 144};
constexpr int LEVEL_COUNT = countof(LEVEL_STEPS);
constexpr int STEADINESS_COUNT = countof(STEADINESS_STEPS);

static double axis_bin(double step) {
    double midi = WS_VOICE_LOWEST_MIDI + (step - OCTAVE) / WS_VOICE_STEPS_PER_SEMITONE;
    return ws_midi_to_hz(midi) / WS_VOICE_BIN_HZ;
}

void ws_voice_features_start(ws_voice_features *features) {
    *features = (ws_voice_features){.dsp = ws_dsp_kernels_for(ws_isa_best()),
                                    .kernels = ws_network_kernels_for(ws_isa_best())};
    for (int bin = WS_VOICE_RUMBLE_BINS; bin < BINS; bin++) {
        features->tilt[bin] = fmaxf(1, (float)bin * WS_VOICE_BIN_HZ / TILT_HZ);
    }
    for (int step = 0; axis_bin(step + 0.5) < BINS - 1; step++) {
        double low = axis_bin(step - 0.5);
        double centre = axis_bin(step);
        double high = axis_bin(step + 0.5);
        ws_axis_step *entry = &features->axis[step];
        entry->middle = (uint16_t)lround(centre);
        if (high - low < 1) {
            entry->first = (uint16_t)centre;
            entry->last = entry->first + 1;
            entry->weight = (uint16_t)lround(256 * (centre - entry->first));
            features->interpolated_steps = step + 1;
        } else {
            const int row = ilogb(round(high) - round(low) + 1);
            entry->first = (uint16_t)(row * BINS + (int)lround(low));
            entry->last = (uint16_t)(row * BINS + (int)lround(high) + 1 - (1 << row));
        }
        features->audible_steps = step + 1;
    }
}

static float reference_power(ws_voice_features *features, const ws_complex *spectrum) {
    float *powers = features->powers;
    memmove(powers + 1, powers, (WS_VOICE_LEVEL_FRAMES - 1) * sizeof *powers);
    const float *parts = &spectrum[WS_VOICE_RUMBLE_BINS].re;
    powers[0] = features->dsp->dot(parts, parts, 2 * (size_t)(BINS - WS_VOICE_RUMBLE_BINS));
    features->frame_count += features->frame_count < WS_VOICE_LEVEL_FRAMES;
    float sum = 0;
    for (size_t i = 0; i < features->frame_count; i++) {
        sum += powers[i];
    }
    return OWN_FRAME_SHARE * powers[0] + (1 - OWN_FRAME_SHARE) * sum / (float)features->frame_count;
}

/* The sum of seven values, in one word. It reads an eighth before them. */
static unsigned sum_of_seven(const uint8_t *values) {
    const uint64_t word = AV_RL64(values - 1) >> 8;
    const uint64_t evens = 0x00FF00FF00FF00FF;
    return (unsigned)(((word & evens) + (word >> 8 & evens)) * 0x0001000100010001 >> 48);
}

/* Each band is the mean of its bins. */
static void lay_out_bands(const uint8_t *values, uint8_t *bands) {
    uint8_t means[WS_VOICE_BANDS];
    memcpy(means, values, WS_VOICE_SINGLE_BANDS);
    for (int band = WS_VOICE_SINGLE_BANDS; band < WS_VOICE_NARROW_BANDS; band++) {
        const uint8_t *pair = values + (2 * band - WS_VOICE_SINGLE_BANDS);
        means[band] = (uint8_t)((pair[0] + pair[1] + 1) / 2);
    }
    for (int band = WS_VOICE_NARROW_BANDS; band < WS_VOICE_BANDS; band++) {
        means[band] = (uint8_t)((sum_of_seven(values + ws_voice_band_start(band)) + 3) / 7);
    }
    for (size_t band = 0; band < WS_VOICE_BANDS; band += GROUP) {
        memcpy(bands + 2 * band, means + band, GROUP);
    }
}

/* Row r of `peaks` takes the highest level of the 2^r bins from each bin. Row 0 is given. */
static void find_peaks(uint8_t *peaks) {
    for (int row = 1; row < PEAK_ROWS; row++, peaks += BINS) {
        const int reach = 1 << (row - 1);
        for (int bin = 0; bin <= BINS - 2 * reach; bin++) {
            peaks[BINS + bin] = WS_MAX(peaks[bin], peaks[bin + reach]);
        }
    }
}

static void onto_axis(const ws_voice_features *features, const uint8_t *peaks,
                      uint8_t *restrict axis) {
    int step = 0;
    for (; step < features->interpolated_steps; step++) {
        const ws_axis_step at = features->axis[step];
        const unsigned blend = peaks[at.first] * (256U - at.weight) + peaks[at.last] * at.weight;
        axis[step] = (uint8_t)((blend + 128) / 256);
    }
    for (; step < features->audible_steps; step++) {
        axis[step] = WS_MAX(peaks[features->axis[step].first], peaks[features->axis[step].last]);
    }
}

static void lay_out_harmonics(const ws_voice_features *features, const uint8_t *levels,
                              const uint8_t *steadiness, uint8_t *harmonics) {
    constexpr int RUN = WS_VOICE_STEPS_PER_SEMITONE;
    uint8_t axis_levels[WS_VOICE_AXIS_STEPS] = {};
    uint8_t axis_steadiness[WS_VOICE_AXIS_STEPS] = {};
    onto_axis(features, levels, axis_levels);
    for (int step = 0; step < features->audible_steps; step++) {
        axis_steadiness[step] = steadiness[features->axis[step].middle];
    }
    for (int pitch = 0; pitch < WS_VOICE_PITCH_BINS; pitch += RUN) {
        for (int i = 0; i < LEVEL_COUNT; i++, harmonics += RUN) {
            memcpy(harmonics, axis_levels + pitch + LEVEL_STEPS[i], RUN);
        }
        for (int i = 0; i < STEADINESS_COUNT; i++, harmonics += RUN) {
            memcpy(harmonics, axis_steadiness + pitch + STEADINESS_STEPS[i], RUN);
        }
    }
}

void ws_voice_features_next(ws_voice_features *features, const ws_complex *spectrum,
                            uint8_t bands[WS_VOICE_BAND_FEATURES],
                            uint8_t harmonics[WS_VOICE_HARMONIC_FEATURES]) {
    /* Far under a 24-bit file's last digit, so that only digital silence meets it. */
    const float least_power = 1e-14F;
    uint8_t levels[PEAK_ROWS * BINS];
    uint8_t steadiness[BINS];
    float gain = 1 / (reference_power(features, spectrum) + least_power);
    features->kernels->describe_bins(&spectrum->re, features->tilt, gain, BINS, features->phases,
                                     levels, steadiness);
    lay_out_bands(levels, bands);
    lay_out_bands(steadiness, bands + GROUP);
    find_peaks(levels);
    lay_out_harmonics(features, levels, steadiness, harmonics);
}
