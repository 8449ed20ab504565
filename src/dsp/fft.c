/* N real samples are transformed as N / 2 complex ones, and the bins then untangled. av_tx has a
 * real transform too, but in FFmpeg 5 its untangling is scalar and takes longer than the rest. */
#include "dsp/fft.h"

#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <libavutil/tx.h>
#include <math.h>
#include <string.h>

struct ws_fft {
    size_t half;
    const ws_dsp_kernels *kernels;
    AVTXContext *context;
    av_tx_fn transform;
    /* Each has half + 1 items, and is aligned as av_tx needs. */
    ws_complex *shares, *before, *after, *spectrum;
};

int ws_fft_new(size_t size, ws_fft **result, ws_error *error) {
    *result = nullptr;
    ws_fft *fft = calloc(1, sizeof *fft);
    if (!fft) {
        return ws_fail_memory(error);
    }
    const size_t half = fft->half = size / 2;
    const size_t room = half + 64 / sizeof(ws_complex);
    const float one = 1;
    fft->kernels = ws_dsp_kernels_for(ws_isa_best());
    fft->shares = ws_aligned_calloc(4 * room, sizeof(ws_complex));
    if (!fft->shares ||
        av_tx_init(&fft->context, &fft->transform, AV_TX_FLOAT_FFT, 0, (int)half, &one, 0)) {
        ws_fft_free(fft);
        return ws_fail_memory(error);
    }
    fft->before = fft->shares + room;
    fft->after = fft->before + room;
    fft->spectrum = fft->after + room;
    for (size_t k = 0; k <= half / 2; k++) {
        const double angle = M_PI * (double)k / (double)half;
        fft->shares[k] = (ws_complex){(float)((1 - sin(angle)) / 2), (float)(-cos(angle) / 2)};
        fft->shares[half - k] = (ws_complex){fft->shares[k].re, -fft->shares[k].im};
    }
    *result = fft;
    return 0;
}

void ws_fft_free(ws_fft *fft) {
    if (fft) {
        av_tx_uninit(&fft->context);
        free(fft->shares);
        free(fft);
    }
}

void ws_fft_forward_to(ws_fft *fft, const float *samples, const float *window, size_t count,
                       ws_complex *spectrum) {
    const size_t half = fft->half;
    float *padded = (float *)fft->before;
    if (window) {
        fft->kernels->multiply(samples, window, count, padded);
    } else {
        memcpy(padded, samples, count * sizeof *samples);
    }
    memset(padded + count, 0, (2 * half - count) * sizeof *samples);
    fft->transform(fft->context, fft->after, fft->before, sizeof(ws_complex));
    fft->after[half] = fft->after[0];
    fft->kernels->untangle((float *)fft->after, (float *)fft->shares, half, false,
                           (float *)spectrum);
}

const ws_complex *ws_fft_forward(ws_fft *fft, const float *samples, const float *window,
                                 size_t count) {
    ws_fft_forward_to(fft, samples, window, count, fft->spectrum);
    return fft->spectrum;
}

void ws_fft_power(ws_fft *fft, const float *samples, const float *window, size_t count,
                  float *power) {
    const ws_complex *spectrum = ws_fft_forward(fft, samples, window, count);
    fft->kernels->power((const float *)spectrum, fft->half + 1, power);
}

/* The forward transform of bins in reverse order is the inverse transform. */
const float *ws_fft_inverse(ws_fft *fft, const ws_complex *spectrum) {
    fft->kernels->untangle((const float *)spectrum, (float *)fft->shares, fft->half, true,
                           (float *)fft->before);
    fft->transform(fft->context, fft->after, fft->before, sizeof(ws_complex));
    return (const float *)fft->after;
}

void ws_hann_window(float *window, size_t count) {
    for (size_t i = 0; i < count; i++) {
        window[i] = 2 * i > count ? window[count - i]
                                  : (float)(0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)count));
    }
}
