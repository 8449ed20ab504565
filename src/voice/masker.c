/* Weighted overlap-add, with a window as long in seconds as the network's. Above the network's
 * range the mask is its mean over the top half octave, where the voice is breath and sibilance that
 * rise and fall together. */
#include "voice/masker.h"

#include <math.h>

/* Bins of the network's spectrum: 5.3 kHz, and 7 kHz. Above that, resampling and the training
 * voices' codec start to cut, so the mask is not to be trusted. */
constexpr int TOP_FIRST_BIN = 340;
constexpr int TOP_END_BIN = 448;

struct ws_masker {
    ws_overlap overlap;
    int sample_rate;
    size_t window_size, fft_size;
    ws_fft *fft;
    float *window, *gains;
    ws_complex *masked;
    ws_floats weights; /* the sums of squared windows, from the overlap's first sample on */
};

[[nodiscard]] static int prepare(ws_masker *masker, ws_error *error) {
    const size_t size = masker->window_size;
    const size_t bins = masker->fft_size / 2 + 1;
    masker->window = calloc(size + 2 * bins, sizeof(float));
    masker->masked = calloc(bins, sizeof(ws_complex));
    if (!masker->window || !masker->masked) {
        return ws_fail_memory(error);
    }
    masker->gains = masker->window + size;
    ws_hann_window(masker->window, size);
    return ws_fft_new(masker->fft_size, &masker->fft, error);
}

int ws_masker_new(int sample_rate, int channel_count, ws_stem_sink sink, ws_masker **masker,
                  ws_error *error) {
    ws_masker *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->sample_rate = sample_rate;
    made->window_size = (size_t)sample_rate * (WS_VOICE_WINDOW / 2) / WS_SAMPLE_RATE * 2;
    for (made->fft_size = 16; made->fft_size < made->window_size;) {
        made->fft_size *= 2;
    }
    int status = ws_overlap_open(&made->overlap, channel_count, made->window_size / 2, sink, error);
    status = status ? status : prepare(made, error);
    if (status) {
        ws_masker_free(made);
        return status;
    }
    *masker = made;
    return 0;
}

void ws_masker_free(ws_masker *masker) {
    if (masker) {
        ws_overlap_close(&masker->overlap);
        ws_fft_free(masker->fft);
        free(masker->weights.items);
        free(masker->window);
        free(masker->masked);
        free(masker);
    }
}

/* Hands on all but the last `kept` of the samples that windows have reached. */
[[nodiscard]] static int release(ws_masker *masker, size_t kept, ws_error *error) {
    ws_overlap *overlap = &masker->overlap;
    const int64_t start = WS_MAX(overlap->first, 0);
    const int64_t end =
        WS_MIN(overlap->fed, overlap->first + (int64_t)masker->weights.count - (int64_t)kept);
    if (end <= start) {
        return 0;
    }
    const float *weights = masker->weights.items + (start - overlap->first);
    for (size_t c = 0; c < overlap->channel_count; c++) {
        float *sums = ws_overlap_voice(overlap, c, start);
        for (int64_t i = 0; i < end - start; i++) {
            sums[i] /= weights[i];
        }
    }
    ws_array_drop(&masker->weights, (size_t)(end - overlap->first));
    return ws_overlap_release(overlap, end, error);
}

int ws_masker_feed(ws_masker *masker, const float *frames, size_t frame_count, ws_error *error) {
    WS_TRY(release(masker, masker->window_size, error));
    return ws_overlap_feed(&masker->overlap, frames, frame_count, error);
}

/* Sets a gain for each real and each imaginary part of this masker's spectrum. */
static void resample_mask(ws_masker *masker, const float *restrict mask) {
    const float step = (float)masker->sample_rate / (float)masker->fft_size / WS_VOICE_BIN_HZ;
    const int bin_count = (int)masker->fft_size / 2 + 1;
    float *restrict gains = masker->gains;
    const int low_count = WS_MIN(bin_count, (int)ceilf(TOP_END_BIN / step));
    for (int bin = 0; bin < low_count; bin++, gains += 2) {
        const float at = (float)bin * step;
        const int below = (int)at;
        gains[0] = gains[1] = mask[below] + (at - (float)below) * (mask[below + 1] - mask[below]);
    }
    const size_t top_count = TOP_END_BIN - TOP_FIRST_BIN;
    const float top = masker->overlap.dsp->sum(mask + TOP_FIRST_BIN, top_count) / (float)top_count;
    for (int i = 0; i < 2 * (bin_count - low_count); i++) {
        gains[i] = top;
    }
}

static void add_masked(ws_masker *masker, const float *input, float *voice) {
    const ws_dsp_kernels *dsp = masker->overlap.dsp;
    const size_t size = masker->window_size;
    const ws_complex *spectrum = ws_fft_forward(masker->fft, input, masker->window, size);
    dsp->multiply(&spectrum->re, masker->gains, masker->fft_size + 2, &masker->masked->re);
    dsp->add_product(ws_fft_inverse(masker->fft, masker->masked), masker->window, size, voice);
}

int ws_masker_apply(ws_masker *masker, size_t index, const float *mask, ws_error *error) {
    ws_overlap *overlap = &masker->overlap;
    const size_t size = masker->window_size;
    const int64_t centre = (int64_t)index * WS_VOICE_HOP * masker->sample_rate / WS_SAMPLE_RATE;
    const int64_t start = centre - (int64_t)(size / 2);
    const size_t offset = (size_t)(start - overlap->first);
    WS_TRY(ws_overlap_reach(overlap, start + (int64_t)size, error));
    WS_TRY(
        ws_array_append(&masker->weights, nullptr, offset + size - masker->weights.count, error));
    overlap->dsp->add_product(masker->window, masker->window, size, masker->weights.items + offset);
    if (mask) {
        resample_mask(masker, mask);
    }
    for (size_t c = 0; mask && c < overlap->channel_count; c++) {
        add_masked(masker, ws_overlap_input(overlap, c, start),
                   ws_overlap_voice(overlap, c, start));
    }
    return 0;
}

int ws_masker_finish(ws_masker *masker, ws_error *error) {
    return release(masker, 0, error);
}
