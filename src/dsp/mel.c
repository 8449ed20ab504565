#include "dsp/mel.h"

#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <math.h>

/* Filters are padded with zeros to a multiple of this, so that their sums have no scalar tail. */
enum {
    BIN_MULTIPLE = 16
};

typedef struct {
    size_t first_bin;
    size_t bin_count;
    size_t first_weight;
} mel_filter;

struct ws_mel {
    const ws_dsp_kernels *kernels;
    WS_ARRAY(mel_filter) filters;
    ws_floats weights;
};

/* Where filter `index` starts, in bins. It peaks where the next one starts. */
static double edge_bin(const ws_mel_settings *settings, size_t index) {
    const double low = log1p(settings->low_hz / 700);
    const double high = log1p(settings->high_hz / 700);
    const double share = (double)index / (double)(settings->band_count + 1);
    const double hz = 700 * expm1(low + (high - low) * share);
    return hz * (double)settings->fft_size / settings->sample_rate;
}

static int add_filter(ws_mel *mel, const ws_mel_settings *settings, size_t index, ws_error *error) {
    const double start = edge_bin(settings, index);
    const double peak = edge_bin(settings, index + 1);
    const double end = edge_bin(settings, index + 2);
    const size_t spectrum_size = settings->fft_size / 2 + 1;
    const size_t first = (size_t)start + 1;
    const size_t padded = (((size_t)end - (size_t)start) + BIN_MULTIPLE - 1) / BIN_MULTIPLE;

    mel_filter filter = {.bin_count = WS_MIN(padded * BIN_MULTIPLE, spectrum_size),
                         .first_weight = mel->weights.count};
    filter.first_bin = WS_MIN(first, spectrum_size - filter.bin_count);
    for (size_t i = 0; i < filter.bin_count; i++) {
        const double bin = (double)(filter.first_bin + i);
        const double weight = fmin((bin - start) / (peak - start), (end - bin) / (end - peak));
        WS_TRY(ws_array_push(&mel->weights, (float)fmax(weight, 0), error));
    }
    return ws_array_push(&mel->filters, filter, error);
}

int ws_mel_new(const ws_mel_settings *settings, ws_mel **result, ws_error *error) {
    *result = NULL;
    ws_mel *mel = calloc(1, sizeof *mel);
    if (!mel) {
        return ws_fail_memory(error);
    }
    mel->kernels = ws_dsp_kernels_for(ws_isa_best());
    for (size_t i = 0; i < settings->band_count; i++) {
        const int status = add_filter(mel, settings, i, error);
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
    for (size_t i = 0; i < mel->filters.count; i++) {
        const mel_filter *filter = &mel->filters.items[i];
        bands[i] = mel->kernels->dot(spectrum + filter->first_bin,
                                     mel->weights.items + filter->first_weight, filter->bin_count);
    }
}
