/* A bank of triangular filters, evenly spaced in mels, as librosa.filters.mel makes it. Threads may
 * share one. */
#ifndef WS_DSP_MEL_H
#define WS_DSP_MEL_H

#include "base/error.h"

#include <stddef.h>

typedef enum {
    WS_MEL_HTK,    /* htk=True, norm=None: the scale is log(1 + hz / 700), and the height 1 */
    WS_MEL_SLANEY, /* librosa's default: the scale is linear up to 1 kHz, and the area 1 */
} ws_mel_kind;

typedef struct {
    int sample_rate;
    size_t fft_size;
    size_t band_count;
    double low_hz;
    double high_hz;
    ws_mel_kind kind;
} ws_mel_settings;

typedef struct ws_mel ws_mel;

[[nodiscard]] int ws_mel_new(const ws_mel_settings *settings, ws_mel **mel, ws_error *error);
void ws_mel_free(ws_mel *mel);

/* Sums the fft_size / 2 + 1 values of `spectrum` into band_count `bands`. */
void ws_mel_apply(const ws_mel *mel, const float *spectrum, float *bands);

#endif
