/* Weighted overlap-add, with a window as long in seconds as the network's. Above the network's
 * range the mask is its mean over the top half octave, where the voice is breath and sibilance that
 * rise and fall together. */
#include "voice/masker.h"

#include "audio/input.h"
#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <math.h>

/* Bins of the network's spectrum: 5.3 kHz, and 7.5 kHz, where resampling starts to cut. */
enum {
    TOP_FIRST_BIN = 340,
    TOP_END_BIN = 480
};

typedef struct {
    ws_floats input; /* from sample `first` on */
    ws_floats voice; /* the overlap-add sums, likewise */
} lane;

struct ws_masker {
    ws_stem_sink sink;
    const ws_dsp_kernels *dsp;
    int sample_rate;
    size_t channel_count, window_size, fft_size;
    int64_t first; /* negative at the start, where the first windows overhang */
    int64_t fed;
    ws_fft *fft;
    float *window, *gains, *scratch;
    ws_complex *masked;
    ws_floats weights; /* the sums of squared windows */
    ws_floats stems;
    lane lanes[];
};

static int prepare(ws_masker *masker, ws_error *error) {
    const size_t bins = masker->fft_size / 2 + 1;
    masker->window = calloc(masker->window_size, sizeof(float));
    masker->scratch = calloc(masker->window_size, sizeof(float));
    masker->gains = calloc(2 * bins, sizeof(float));
    masker->masked = calloc(bins, sizeof(ws_complex));
    if (!masker->window || !masker->scratch || !masker->gains || !masker->masked) {
        return ws_fail_memory(error);
    }
    ws_hann_window(masker->window, masker->window_size);
    for (size_t c = 0; c < masker->channel_count; c++) {
        WS_TRY(ws_array_append(&masker->lanes[c].input, NULL, masker->window_size / 2, error));
    }
    return ws_fft_new(masker->fft_size, &masker->fft, error);
}

int ws_masker_new(int sample_rate, int channel_count, ws_stem_sink sink, ws_masker **masker,
                  ws_error *error) {
    ws_masker *made = calloc(1, sizeof *made + (size_t)channel_count * sizeof(lane));
    if (!made) {
        return ws_fail_memory(error);
    }
    made->sink = sink;
    made->dsp = ws_dsp_kernels_for(ws_isa_best());
    made->sample_rate = sample_rate;
    made->channel_count = (size_t)channel_count;
    made->window_size = (size_t)sample_rate * (WS_VOICE_WINDOW / 2) / WS_SAMPLE_RATE * 2;
    made->first = -(int64_t)(made->window_size / 2);
    for (made->fft_size = 16; made->fft_size < made->window_size;) {
        made->fft_size *= 2;
    }
    int status = prepare(made, error);
    if (status) {
        ws_masker_free(made);
        return status;
    }
    *masker = made;
    return 0;
}

void ws_masker_free(ws_masker *masker) {
    if (!masker) {
        return;
    }
    for (size_t c = 0; c < masker->channel_count; c++) {
        ws_array_free(&masker->lanes[c].input);
        ws_array_free(&masker->lanes[c].voice);
    }
    ws_array_free(&masker->weights);
    ws_array_free(&masker->stems);
    ws_fft_free(masker->fft);
    free(masker->window);
    free(masker->scratch);
    free(masker->gains);
    free(masker->masked);
    free(masker);
}

/* Hands on the samples before `end`, and forgets them. */
static int release(ws_masker *masker, int64_t end, ws_error *error) {
    if (end <= masker->first) {
        return 0;
    }
    const size_t dropped = (size_t)(end - masker->first);
    const size_t skipped = (size_t)WS_MAX(0, WS_MIN(end, 0) - masker->first);
    const size_t count = dropped - skipped;
    const size_t channels = masker->channel_count;
    WS_TRY(ws_array_reserve(&masker->stems, 2 * count * channels + 1, error));
    float *voice = masker->stems.items;
    float *mixture = voice + count * channels;
    const float *weights = masker->weights.items + skipped;
    for (size_t c = 0; c < channels; c++) {
        const float *input = masker->lanes[c].input.items + skipped;
        const float *sums = masker->lanes[c].voice.items + skipped;
        for (size_t i = 0; i < count; i++) {
            const float limit = WS_MAX(1, fabsf(input[i]));
            const float lowest = WS_MAX(input[i], 0) - limit;
            const float highest = WS_MIN(input[i], 0) + limit;
            const float raised = WS_MAX(sums[i] / weights[i], lowest);
            voice[i * channels + c] = WS_MIN(raised, highest);
            mixture[i * channels + c] = input[i];
        }
        ws_array_drop(&masker->lanes[c].input, dropped);
        ws_array_drop(&masker->lanes[c].voice, dropped);
    }
    ws_array_drop(&masker->weights, dropped);
    masker->first = end;
    return count ? masker->sink.take(masker->sink.context, mixture, voice, count, error) : 0;
}

static int extend(ws_floats *samples, size_t count, ws_error *error) {
    return count > samples->count ? ws_array_append(samples, NULL, count - samples->count, error)
                                  : 0;
}

static int64_t window_start(const ws_masker *masker, size_t index) {
    const int64_t centre = (int64_t)index * WS_VOICE_HOP * masker->sample_rate / WS_SAMPLE_RATE;
    return centre - (int64_t)(masker->window_size / 2);
}

int ws_masker_feed(ws_masker *masker, const float *frames, size_t frame_count, ws_error *error) {
    if (masker->weights.count > masker->window_size) {
        const size_t whole = masker->weights.count - masker->window_size;
        WS_TRY(release(masker, masker->first + (int64_t)whole, error));
    }
    for (size_t c = 0; c < masker->channel_count; c++) {
        ws_floats *input = &masker->lanes[c].input;
        WS_TRY(ws_array_reserve(input, frame_count, error));
        for (size_t i = 0; i < frame_count; i++) {
            input->items[input->count + i] = frames[i * masker->channel_count + c];
        }
        input->count += frame_count;
    }
    masker->fed += (int64_t)frame_count;
    return 0;
}

/* Sets a gain for each real and each imaginary part of this masker's spectrum. */
static void resample_mask(ws_masker *masker, const float *mask) {
    float top = 0;
    for (size_t bin = TOP_FIRST_BIN; bin < TOP_END_BIN; bin++) {
        top += mask[bin] * (1.0F / (TOP_END_BIN - TOP_FIRST_BIN));
    }
    const float step = (float)masker->sample_rate / (float)masker->fft_size / WS_VOICE_BIN_HZ;
    for (int bin = 0; bin <= (int)masker->fft_size / 2; bin++) {
        const float at = (float)bin * step;
        const int below = (int)at;
        float gain = top;
        if (below < TOP_END_BIN) {
            gain = mask[below] + (at - (float)below) * (mask[below + 1] - mask[below]);
        }
        masker->gains[2 * bin] = masker->gains[2 * bin + 1] = gain;
    }
}

int ws_masker_apply(ws_masker *masker, size_t index, const float *mask, ws_error *error) {
    const ws_dsp_kernels *dsp = masker->dsp;
    const size_t size = masker->window_size;
    const size_t offset = (size_t)(window_start(masker, index) - masker->first);
    resample_mask(masker, mask);
    for (size_t c = 0; c < masker->channel_count; c++) {
        lane *own = &masker->lanes[c];
        WS_TRY(extend(&own->input, offset + size, error));
        WS_TRY(extend(&own->voice, offset + size, error));
        const ws_complex *spectrum =
            ws_fft_forward(masker->fft, own->input.items + offset, masker->window, size);
        dsp->multiply(&spectrum->re, masker->gains, masker->fft_size + 2, &masker->masked->re);
        dsp->multiply(ws_fft_inverse(masker->fft, masker->masked), masker->window, size,
                      masker->scratch);
        dsp->add_scaled(masker->scratch, 1, size, own->voice.items + offset);
    }
    WS_TRY(extend(&masker->weights, offset + size, error));
    dsp->multiply(masker->window, masker->window, size, masker->scratch);
    dsp->add_scaled(masker->scratch, 1, size, masker->weights.items + offset);
    return 0;
}

int ws_masker_finish(ws_masker *masker, ws_error *error) {
    return release(masker, WS_MIN(masker->fed, masker->first + (int64_t)masker->weights.count),
                   error);
}
