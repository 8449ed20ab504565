#include "kernels/network_kernels.h"

#include "kernels/bytes.h"

static void softmax(const float *logits, size_t count, uint8_t *shares) {
    const float peak = ws_vpeak(logits, count);
    ws_vfloat sums = {};
    for (size_t i = 0; i < count; i += WS_LANES) {
        sums += ws_vexp(ws_vload(logits + i) - peak);
    }
    const float gain = WS_VALUE_LIMIT / ws_vsum(sums);
    for (size_t i = 0; i < count; i += RUN) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0; v < VECTORS; v++) {
            y[v] = gain * ws_vexp(ws_vload(logits + i + v * WS_LANES) - peak);
        }
        store_bytes(y, nullptr, shares + i);
    }
}

static void sigmoid(float *x, size_t count) {
    /* Keeps the results, and their squares, clear of the slow subnormal numbers. */
    const ws_vfloat lowest = ws_vsplat(-16);
    for (size_t i = 0; i < count; i += WS_LANES) {
        ws_vstore(x + i, 1 / (1 + ws_vexp(-ws_vmax(ws_vload(x + i), lowest))));
    }
}

static void maximum(const uint8_t *restrict values, size_t positions, size_t channels,
                    uint8_t *restrict maxima) {
    memcpy(maxima, values, channels);
    for (size_t p = 1; p < positions; p++) {
        for (size_t c = 0; c < channels; c++) {
            uint8_t value = values[p * channels + c];
            maxima[c] = value > maxima[c] ? value : maxima[c];
        }
    }
}

static void levels(const float *powers, float gain, size_t count, uint8_t *bytes) {
    const float db_per_step = 0.6F;
    const float steps_per_log = 10 / (2.302585093F * db_per_step);
    const float steps_at_one = 120;
    for (size_t i = 0; i < count; i += RUN) {
        ws_vfloat y[VECTORS];
        for (size_t v = 0; v < VECTORS; v++) {
            ws_vfloat power = ws_vload(powers + i + v * WS_LANES) * gain + 1e-12F;
            y[v] = ws_vlog(power) * steps_per_log + steps_at_one;
        }
        store_bytes(y, nullptr, bytes + i);
    }
}

static void describe_bins(const float *restrict pairs, const float *restrict tilt, float gain,
                          size_t count, float *restrict phases, uint8_t *bin_levels,
                          uint8_t *steadiness) {
    /* The phase of a bin under the lowest level is rounding noise, so it fades to nothing. */
    const float faint = 1e-8F;
    const float root_gain = sqrtf(gain);
    for (size_t first = 0; first < count; first += RUN, phases += (size_t)4 * RUN) {
        float powers[RUN];
        float cosines[RUN];
        for (size_t i = 0; i < RUN; i++) {
            float re = pairs[2 * (first + i)] * root_gain;
            float im = pairs[2 * (first + i) + 1] * root_gain;
            powers[i] = (re * re + im * im) * tilt[first + i];
            float shrink = sqrtf(tilt[first + i] / (powers[i] + faint));
            re *= shrink;
            im *= shrink;
            float *last = phases + i;
            float *advance = last + (size_t)2 * RUN;
            float advance_re = re * last[0] + im * last[RUN];
            float advance_im = im * last[0] - re * last[RUN];
            cosines[i] = 32 + 32 * (advance_re * advance[0] + advance_im * advance[RUN]);
            last[0] = re;
            last[RUN] = im;
            advance[0] = advance_re;
            advance[RUN] = advance_im;
        }
        ws_vfloat y[VECTORS];
        memcpy(y, cosines, sizeof y);
        store_bytes(y, nullptr, steadiness + first);
        levels(powers, 1, RUN, bin_levels + first);
    }
}

WS_DEFINE_KERNELS(network) = {softmax, sigmoid, maximum, levels, describe_bins};
