#include "dsp/mfcc.h"

#include "audio/input.h"
#include "dsp/fft.h"
#include "dsp/mel.h"
#include "kernels/dsp_kernels.h"

#include <math.h>

constexpr int FFT_SIZE = 1024;
constexpr int BAND_COUNT = WS_MFCC_BAND_COUNT;
constexpr float RELATIVE_FLOOR = 1e-8F;
constexpr float ABSOLUTE_FLOOR = 1e-20F;

struct ws_mfcc {
    size_t width;
    const ws_dsp_kernels *kernels;
    ws_fft *fft;
    ws_mel *mel;
    ws_floats waiting;
    float window[WS_MFCC_FRAME_SIZE];
    float cosines[BAND_COUNT][BAND_COUNT]; /* with the factor from ln to dB */
    ws_filter whole_rows[BAND_COUNT];
};

int ws_mfcc_new(size_t width, ws_mfcc **result, ws_error *error) {
    *result = nullptr;
    ws_mfcc *mfcc = calloc(1, sizeof *mfcc);
    const ws_mel_settings bands = {WS_SAMPLE_RATE,       FFT_SIZE,  BAND_COUNT, 0,
                                   WS_SAMPLE_RATE / 2.0, WS_MEL_HTK};
    if (!mfcc || ws_fft_new(FFT_SIZE, &mfcc->fft, error) || ws_mel_new(&bands, &mfcc->mel, error)) {
        ws_mfcc_free(mfcc);
        return ws_fail_memory(error);
    }
    mfcc->width = width;
    mfcc->kernels = ws_dsp_kernels_for(ws_isa_best());
    ws_hann_window(mfcc->window, WS_MFCC_FRAME_SIZE);
    for (size_t k = 0; k < width; k++) {
        mfcc->whole_rows[k] = (ws_filter){0, BAND_COUNT};
        const double scale = 10 / M_LN10 * sqrt((k ? 2.0 : 1.0) / BAND_COUNT);
        for (int band = 0; band < BAND_COUNT; band++) {
            mfcc->cosines[k][band] =
                (float)(scale * cos(M_PI * (double)k * (band + 0.5) / BAND_COUNT));
        }
    }
    *result = mfcc;
    return 0;
}

void ws_mfcc_free(ws_mfcc *mfcc) {
    if (mfcc) {
        ws_fft_free(mfcc->fft);
        ws_mel_free(mfcc->mel);
        free(mfcc->waiting.items);
        free(mfcc);
    }
}

static void analyse_frame(ws_mfcc *mfcc, const float *samples, float *row) {
    float power[FFT_SIZE / 2 + 1];
    float bands[BAND_COUNT];
    ws_fft_power(mfcc->fft, samples, mfcc->window, WS_MFCC_FRAME_SIZE, power);
    ws_mel_apply(mfcc->mel, power, bands);
    const float floor = RELATIVE_FLOOR * mfcc->kernels->peak(bands, BAND_COUNT);
    mfcc->kernels->log(bands, BAND_COUNT, WS_MAX(floor, ABSOLUTE_FLOOR));
    mfcc->kernels->apply_filters(mfcc->whole_rows, mfcc->width, (const float *)mfcc->cosines, bands,
                                 row);
}

int ws_mfcc_push(ws_mfcc *mfcc, const float *samples, size_t count, ws_floats *rows,
                 ws_error *error) {
    WS_TRY(ws_array_append(&mfcc->waiting, samples, count, error));
    size_t first = 0;
    for (; first + WS_MFCC_FRAME_SIZE <= mfcc->waiting.count; first += WS_MFCC_HOP_SIZE) {
        WS_TRY(ws_array_reserve(rows, mfcc->width, error));
        analyse_frame(mfcc, mfcc->waiting.items + first, rows->items + rows->count);
        rows->count += mfcc->width;
    }
    ws_array_drop(&mfcc->waiting, first);
    return 0;
}

float ws_mfcc_level_db(const float *row) {
    return row[0] / sqrtf(BAND_COUNT);
}
