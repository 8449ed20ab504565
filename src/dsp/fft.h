/* The Fourier transform of real signals, on FFmpeg's av_tx. One thread at a time may use each. */
#ifndef WS_DSP_FFT_H
#define WS_DSP_FFT_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    float re;
    float im;
} ws_complex;

typedef struct ws_fft ws_fft;

/* `size` is a power of two, at least 16. */
[[nodiscard]] int ws_fft_new(size_t size, ws_fft **fft, ws_error *error);
void ws_fft_free(ws_fft *fft);

/* The size / 2 + 1 bins, unscaled as in numpy.fft.rfft, of `count` samples that are multiplied by
 * `window` (unless it is null) and padded with zeros. They last until the next call. */
const ws_complex *ws_fft_forward(ws_fft *fft, const float *samples, const float *window,
                                 size_t count);

/* The same, into the caller's array. */
void ws_fft_forward_to(ws_fft *fft, const float *samples, const float *window, size_t count,
                       ws_complex *spectrum);

/* The squared magnitudes of those bins. */
void ws_fft_power(ws_fft *fft, const float *samples, const float *window, size_t count,
                  float *power);

/* The `size` samples that have this spectrum, as in numpy.fft.irfft. They last until the next
 * call. */
const float *ws_fft_inverse(ws_fft *fft, const ws_complex *spectrum);

/* Periodic, as in scipy.signal.get_window. */
void ws_hann_window(float *window, size_t count);

/* How many bins above the middle of three magnitudes a peak lies. Exact for a steady sinusoid under
 * a Hann window. */
static inline float ws_hann_peak_shift(float below, float centre, float above) {
    return 2 * (above - below) / (below + 2 * centre + above);
}

#endif
