/* The salience of a pitch is a weighted sum of the amplitudes at its harmonics, in a partly
 * whitened spectrum (Klapuri, 2006). We sum spectral peaks, laid on an axis of log frequency, where
 * a harmonic is a fixed shift. We also depart by weighting each peak by how much its frequency has
 * wavered of late: a voice never holds still, and most instruments do.
 *
 * The constants were chosen by coordinate search on MIR-1K's training singers at 0 dB. */
#include "voice/sinusoidal_salience.h"

#include "dsp/scale.h"
#include "kernels/dsp_kernels.h"

#include <math.h>
#include <string.h>

constexpr int FIRST_BIN = 4;
constexpr int END_BIN = 320; /* 5 kHz */
constexpr int HARMONIC_COUNT = 20;
constexpr int MARGIN = 32; /* steps of the axis below the lowest pitch */
constexpr int AXIS_SIZE = MARGIN + WS_STEP_COUNT + 272;
constexpr float STEPS_PER_LOG = (float)(12 * WS_STEPS_PER_NOTE / M_LN2);
constexpr float LEAST_POWER = 1e-20F;

/* A peak counts as its amplitude to the power EMPHASIS, over that of its surroundings to the power
 * WHITENING. The surroundings reach this many bins, and this share of the frequency. */
constexpr float EMPHASIS = 1.6F;
constexpr float WHITENING = 0.45F;
constexpr float SURROUNDING_BINS = 6.0F;
constexpr float SURROUNDING_SHARE = 0.025F;
/* A peak at this frequency has half the weight, since the bass is seldom the melody. */
constexpr float BASS_HZ = 60.0F;
constexpr float HARMONIC_DECAY = 0.88F;
constexpr float PEAK_WIDTH_STEPS = 2.6F;
/* Wavering is a running mean of a peak's movement from frame to frame, in steps. */
constexpr float WAVERING_MEMORY = 0.25F;
constexpr float FIRST_WAVERING = 0.48F;
constexpr float FULL_WAVERING = 1.1F;
constexpr float STEADY_WEIGHT = 0.39F;
constexpr float FARTHEST_MOVE = 6.4F;
/* What has lately sounded at a frequency is partly taken from what sounds there now. */
constexpr float BACKGROUND_MEMORY = 0.982F;
constexpr float BACKGROUND_SHARE = 0.5F;

typedef struct {
    float step;
    float wavering;
} partial;

typedef struct {
    partial items[END_BIN / 2];
    size_t count;
} partials;

struct ws_salience {
    const ws_dsp_kernels *dsp;
    ws_fft *fft;
    partials previous;
    float background[AXIS_SIZE];
    float shifts[HARMONIC_COUNT];
    float window[WS_VOICE_WINDOW];
};

float ws_step_hz(float step) {
    return (float)ws_midi_to_hz(step / WS_STEPS_PER_NOTE + WS_FIRST_STEP_MIDI);
}

int ws_salience_new(ws_salience **salience, ws_error *error) {
    ws_salience *made = *salience = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->dsp = ws_dsp_kernels_for(ws_isa_best());
    ws_hann_window(made->window, WS_VOICE_WINDOW);
    for (int h = 0; h < HARMONIC_COUNT; h++) {
        made->shifts[h] = STEPS_PER_LOG * logf((float)h + 1);
    }
    return ws_fft_new(WS_VOICE_WINDOW, &made->fft, error);
}

void ws_salience_free(ws_salience *salience) {
    if (salience) {
        ws_fft_free(salience->fft);
        free(salience);
    }
}

/* The peaks of a frame, from low to high. Powers are natural logarithms. */
typedef struct {
    size_t count;
    float hz[END_BIN / 2];
    float log_hz[END_BIN / 2];
    float power[END_BIN / 2];
    float surrounding_power[END_BIN / 2];
} peaks;

static void find_peaks(const ws_dsp_kernels *dsp, float *power, peaks *found) {
    double below[WS_VOICE_BINS + 1] = {};
    for (int bin = 0; bin < WS_VOICE_BINS; bin++) {
        below[bin + 1] = below[bin] + power[bin];
    }
    dsp->log(power, END_BIN + 1, LEAST_POWER);
    int bins[END_BIN / 2];
    size_t count = 0;
    for (int bin = FIRST_BIN; bin < END_BIN; bin++) {
        bins[count] = bin;
        count += (power[bin] > power[bin - 1]) & (power[bin] >= power[bin + 1]);
    }
    for (size_t i = 0; i < count; i++) {
        const float *top = power + bins[i];
        const float offset = 0.5F * (top[1] - top[-1]) / ((top[0] - top[-1]) + (top[0] - top[1]));
        const int reach = (int)(SURROUNDING_BINS + SURROUNDING_SHARE * (float)bins[i]);
        const int low = WS_MAX(bins[i] - reach, 0);
        const int end = WS_MIN(bins[i] + reach + 1, WS_VOICE_BINS);
        found->hz[i] = found->log_hz[i] = ((float)bins[i] + offset) * WS_VOICE_BIN_HZ;
        found->power[i] = top[0];
        found->surrounding_power[i] = (float)(below[end] - below[low]) / (float)(end - low);
    }
    found->count = count;
    dsp->log(found->log_hz, count, 1);
    dsp->log(found->surrounding_power, count, LEAST_POWER);
}

/* `nearest` only moves up through the previous frame's partials. */
static float wavering_at(const partials *previous, float step, size_t *nearest) {
    const partial *items = previous->items;
    while (*nearest + 1 < previous->count &&
           items[*nearest + 1].step - step < step - items[*nearest].step) {
        ++*nearest;
    }
    const float move = previous->count ? fabsf(step - items[*nearest].step) : INFINITY;
    return move > FARTHEST_MOVE
               ? FIRST_WAVERING
               : WAVERING_MEMORY * items[*nearest].wavering + (1 - WAVERING_MEMORY) * move;
}

static void lay_peaks(ws_salience *salience, const peaks *found, float *axis) {
    const float origin = MARGIN - STEPS_PER_LOG * logf(ws_step_hz(0));
    partials current = {.count = found->count};
    size_t nearest = 0;
    for (size_t i = 0; i < found->count; i++) {
        const float step = origin + STEPS_PER_LOG * found->log_hz[i];
        const float wavering = wavering_at(&salience->previous, step, &nearest);
        current.items[i] = (partial){step, wavering};
        const float square = found->hz[i] * found->hz[i];
        const float amplitude =
            expf(0.5F * (EMPHASIS * found->power[i] - WHITENING * found->surrounding_power[i])) *
            square / (square + BASS_HZ * BASS_HZ) *
            (STEADY_WEIGHT + WS_MIN(wavering / FULL_WAVERING, 1));
        for (int at = (int)step - 2; at <= (int)step + 3; at++) {
            const float distance = ((float)at - step) / PEAK_WIDTH_STEPS;
            const float height = WS_MAX(1 - distance * distance, 0);
            axis[at] += amplitude * height * height;
        }
    }
    salience->previous = current;
}

void ws_salience_measure(ws_salience *salience, const float *samples, float *strengths) {
    const ws_dsp_kernels *dsp = salience->dsp;
    float power[WS_VOICE_BINS];
    peaks found;
    float axis[AXIS_SIZE] = {};
    ws_fft_power(salience->fft, samples, salience->window, WS_VOICE_WINDOW, power);
    find_peaks(dsp, power, &found);
    lay_peaks(salience, &found, axis);
    for (int i = 0; i < AXIS_SIZE; i++) {
        const float before = salience->background[i];
        /* The least power keeps a long silence from making denormal numbers, which are slow. */
        salience->background[i] =
            BACKGROUND_MEMORY * before + (1 - BACKGROUND_MEMORY) * axis[i] + LEAST_POWER;
        axis[i] = WS_MAX(axis[i] - BACKGROUND_SHARE * before, 0);
    }
    memset(strengths, 0, WS_STEP_COUNT * sizeof *strengths);
    float weight = 1;
    for (int h = 0; h < HARMONIC_COUNT; h++) {
        const int shift = (int)salience->shifts[h];
        const float fraction = salience->shifts[h] - (float)shift;
        dsp->add_scaled(axis + MARGIN + shift, weight * (1 - fraction), WS_STEP_COUNT, strengths);
        dsp->add_scaled(axis + MARGIN + shift + 1, weight * fraction, WS_STEP_COUNT, strengths);
        weight *= HARMONIC_DECAY;
    }
}
