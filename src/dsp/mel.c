#include "dsp/mel.h"

#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <math.h>

struct ws_mel {
    const ws_dsp_kernels *kernels;
    WS_ARRAY(ws_filter) filters;
    ws_floats weights;
};

/* On Slaney's scale, 15 mels reach 1 kHz, and each 27 more multiply the frequency by 6.4. */
static double mel_of(ws_mel_kind kind, double hz) {
    if (kind == WS_MEL_HTK) {
        return log1p(hz / 700);
    }
    return hz < 1000 ? hz * 15 / 1000 : 15 + 27 * log(hz / 1000) / log(6.4);
}

static double hz_of(ws_mel_kind kind, double mel) {
    if (kind == WS_MEL_HTK) {
        return 700 * expm1(mel);
    }
    return mel < 15 ? mel * 1000 / 15 : 1000 * pow(6.4, (mel - 15) / 27);
}

/* Where filter `index` starts, in bins. It peaks where the next one starts. */
static double edge_bin(const ws_mel_settings *settings, size_t index) {
    const double low = mel_of(settings->kind, settings->low_hz);
    const double high = mel_of(settings->kind, settings->high_hz);
    const double share = (double)index / (double)(settings->band_count + 1);
    const double hz = hz_of(settings->kind, low + (high - low) * share);
    return hz * (double)settings->fft_size / settings->sample_rate;
}

/* `edges` are where it starts, peaks and ends. It is padded with zeros. */
[[nodiscard]] static int add_filter(ws_mel *mel, const ws_mel_settings *settings,
                                    const double *edges, ws_error *error) {
    const double start = edges[0];
    const double peak = edges[1];
    const double end = edges[2];
    const size_t spectrum_size = settings->fft_size / 2 + 1;
    const double width_hz = (end - start) * settings->sample_rate / (double)settings->fft_size;
    const double height = settings->kind == WS_MEL_HTK ? 1 : 2 / width_hz;
    const size_t first = (size_t)start + 1;
    const size_t padded =
        ((size_t)end - (size_t)start + WS_FILTER_MULTIPLE - 1) & -(size_t)WS_FILTER_MULTIPLE;

    ws_filter filter = {.count = WS_MIN(padded, spectrum_size - 1)};
    filter.first = WS_MIN(first, spectrum_size - filter.count);
    WS_TRY(ws_array_reserve(&mel->weights, filter.count, error));
    for (size_t i = 0; i < filter.count; i++) {
        const double bin = (double)(filter.first + i);
        const double weight =
            bin < peak ? (bin - start) / (peak - start) : (end - bin) / (end - peak);
        mel->weights.items[mel->weights.count++] = (float)(height * WS_MAX(weight, 0));
    }
    return ws_array_push(&mel->filters, filter, error);
}

int ws_mel_new(const ws_mel_settings *settings, ws_mel **result, ws_error *error) {
    *result = nullptr;
    ws_mel *mel = calloc(1, sizeof *mel);
    if (!mel) {
        return ws_fail_memory(error);
    }
    mel->kernels = ws_dsp_kernels_for(ws_isa_best());
    double edges[3] = {0, edge_bin(settings, 0), edge_bin(settings, 1)};
    for (size_t i = 0; i < settings->band_count; i++) {
        edges[0] = edges[1];
        edges[1] = edges[2];
        edges[2] = edge_bin(settings, i + 2);
        const int status = add_filter(mel, settings, edges, error);
        if (status) {
            ws_mel_free(mel);
            return status;
        }
    }
    *result = mel;
    return 0;
}

void ws_mel_free(ws_mel *mel) {
    if (mel) {
        free(mel->filters.items);
        free(mel->weights.items);
        free(mel);
    }
}

void ws_mel_apply(const ws_mel *mel, const float *spectrum, float *bands) {
    mel->kernels->apply_filters(mel->filters.items, mel->filters.count, mel->weights.items,
                                spectrum, bands);
}
