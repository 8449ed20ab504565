#include "audio/mix.h"

#include "base/random.h"
#include "kernels/dsp_kernels.h"

#include <math.h>
#include <string.h>

/* The equaliser's gains are evenly spaced from 0 Hz to half the sample rate, drawn from
 * N(0, 4 dB), and joined by straight lines in dB. A linear-phase filter of 129 taps follows that
 * curve to about 0.1 dB. */
constexpr int GAIN_COUNT = 7;
constexpr int HALF_TAPS = 64;
constexpr int TAP_COUNT = 2 * HALF_TAPS + 1;
constexpr int GRID_SIZE = 256;
constexpr double GAIN_DEVIATION_DB = 4;

static void design_equaliser(uint64_t seed, float *taps) {
    ws_random random = {seed};
    double gains_db[GAIN_COUNT];
    for (size_t i = 0; i < GAIN_COUNT; i++) {
        gains_db[i] = GAIN_DEVIATION_DB * ws_random_normal(&random);
    }
    double response[HALF_TAPS + 1] = {};
    for (size_t point = 0; point < GRID_SIZE; point++) {
        const double share = ((double)point + 0.5) / GRID_SIZE;
        const double place = share * (GAIN_COUNT - 1);
        const size_t below = (size_t)place;
        const double gain_db =
            gains_db[below] + (place - (double)below) * (gains_db[below + 1] - gains_db[below]);
        const double gain = pow(10, gain_db / 20);
        for (int lag = 0; lag <= HALF_TAPS; lag++) {
            response[lag] += gain * cos(M_PI * share * lag) / GRID_SIZE;
        }
    }
    for (int lag = -HALF_TAPS; lag <= HALF_TAPS; lag++) {
        taps[HALF_TAPS + lag] = (float)response[abs(lag)];
    }
}

[[nodiscard]] static int equalise(uint64_t seed, ws_floats *samples, ws_error *error) {
    constexpr int STEP = 2048;
    float *padded = calloc(samples->count + TAP_COUNT, sizeof *padded);
    if (!padded) {
        return ws_fail_memory(error);
    }
    float taps[TAP_COUNT];
    design_equaliser(seed, taps);
    memcpy(padded + HALF_TAPS, samples->items, samples->count * sizeof *padded);
    memset(samples->items, 0, samples->count * sizeof *padded);
    const ws_dsp_kernels *kernels = ws_dsp_kernels_for(ws_isa_best());
    for (size_t first = 0; first < samples->count; first += STEP) {
        for (size_t tap = 0; tap < TAP_COUNT; tap++) {
            kernels->add_scaled(padded + first + tap, taps[tap],
                                WS_MIN(STEP, samples->count - first), samples->items + first);
        }
    }
    free(padded);
    return 0;
}

static double energy(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)samples[i] * samples[i];
    }
    return sum;
}

[[nodiscard]] static int add_accompaniment(ws_stem_reader *read, const ws_input *input,
                                           ws_floats *band, ws_floats *mixture, ws_error *error) {
    const ws_mix *mix = &input->mix;
    if (!mix->accompaniment) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no accompaniment to mix in",
                       input->name);
    }
    const ws_input stem = {
        .name = mix->accompaniment, .part = mix->accompaniment_part, .cancel = input->cancel};
    WS_TRY(band->count ? 0 : read(&stem, band, error));
    const size_t period = band->count;
    const size_t count = mixture->count;
    WS_TRY(ws_array_reserve(band, count, error));
    for (size_t i = period; i < count; i++) {
        band->items[i] = period ? band->items[i - period] : 0;
    }
    const double band_energy = energy(band->items, count);
    if (band_energy == 0) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is silent, so no SAR can be set",
                       mix->accompaniment);
    }
    const double gain =
        sqrt(energy(mixture->items, count) / band_energy) / pow(10, mix->sar_db / 20);
    ws_dsp_kernels_for(ws_isa_best())->add_scaled(band->items, (float)gain, count, mixture->items);
    return 0;
}

int ws_stems_mix(ws_stems *stems, ws_stem_reader *read, const ws_input *input, ws_floats *mixture,
                 ws_error *error) {
    ws_input plain = *input;
    plain.mix = (ws_mix){};
    WS_TRY(stems->voice.count ? 0 : read(&plain, &stems->voice, error));
    mixture->count = 0;
    WS_TRY(ws_array_append(mixture, stems->voice.items, stems->voice.count, error));
    if (input->mix.adds_accompaniment) {
        WS_TRY(add_accompaniment(read, input, &stems->band, mixture, error));
    }
    return input->mix.equaliser_seed && mixture->count
               ? equalise(input->mix.equaliser_seed, mixture, error)
               : 0;
}

void ws_stems_free(ws_stems *stems) {
    ws_array_free(&stems->voice);
    ws_array_free(&stems->band);
}

int ws_mix_read(ws_stem_reader *read, const ws_input *input, ws_floats *voice, ws_floats *mixture,
                ws_error *error) {
    WS_SCOPED(ws_stems_free) ws_stems stems = {};
    WS_TRY(ws_stems_mix(&stems, read, input, mixture, error));
    return voice ? ws_array_append(voice, stems.voice.items, stems.voice.count, error) : 0;
}
