#include "dsp/fft.h"

#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <libavutil/tx.h>
#include <math.h>
#include <string.h>

struct ws_fft {
    size_t size;
    const ws_dsp_kernels *kernels;
    AVTXContext *forward_context;
    AVTXContext *inverse_context;
    av_tx_fn forward;
    av_tx_fn inverse;
    /* av_tx needs aligned arrays, and may overwrite its input. */
    float *samples;
    ws_complex *spectrum;
};

int ws_fft_new(size_t size, ws_fft **result, ws_error *error) {
    *result = NULL;
    ws_fft *fft = calloc(1, sizeof *fft);
    if (!fft) {
        return ws_fail_memory(error);
    }
    fft->size = size;
    fft->kernels = ws_dsp_kernels_for(ws_isa_best());
    fft->samples = ws_aligned_calloc(size + 2, sizeof *fft->samples);
    fft->spectrum = ws_aligned_calloc(size / 2 + 1, sizeof *fft->spectrum);
    const float one = 1;
    const float inverse_scale = 1.0F / (float)size;
    if (!fft->samples || !fft->spectrum ||
        av_tx_init(&fft->forward_context, &fft->forward, AV_TX_FLOAT_RDFT, 0, (int)size, &one, 0) ||
        av_tx_init(&fft->inverse_context, &fft->inverse, AV_TX_FLOAT_RDFT, 1, (int)size,
                   &inverse_scale, 0)) {
        ws_fft_free(fft);
        return ws_fail_memory(error);
    }
    *result = fft;
    return 0;
}

void ws_fft_free(ws_fft *fft) {
    if (!fft) {
        return;
    }
    av_tx_uninit(&fft->forward_context);
    av_tx_uninit(&fft->inverse_context);
    free(fft->samples);
    free(fft->spectrum);
    free(fft);
}

const ws_complex *ws_fft_forward(ws_fft *fft, const float *samples, const float *window,
                                 size_t count) {
    if (window) {
        fft->kernels->multiply(samples, window, count, fft->samples);
    } else {
        memcpy(fft->samples, samples, count * sizeof *samples);
    }
    memset(fft->samples + count, 0, (fft->size - count) * sizeof *samples);
    fft->forward(fft->forward_context, fft->spectrum, fft->samples, sizeof(float));
    /* av_tx leaves this unwritten. */
    fft->spectrum[fft->size / 2].im = 0;
    return fft->spectrum;
}

void ws_fft_power(ws_fft *fft, const float *samples, const float *window, size_t count,
                  float *power) {
    const ws_complex *spectrum = ws_fft_forward(fft, samples, window, count);
    fft->kernels->power((const float *)spectrum, fft->size / 2 + 1, power);
}

const float *ws_fft_inverse(ws_fft *fft, const ws_complex *spectrum) {
    memmove(fft->spectrum, spectrum, (fft->size / 2 + 1) * sizeof *spectrum);
    fft->inverse(fft->inverse_context, fft->samples, fft->spectrum, sizeof(ws_complex));
    return fft->samples;
}

void ws_hann_window(float *window, size_t count) {
    for (size_t i = 0; i < count; i++) {
        window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)count));
    }
}
