#include "audio/downmix.h"

#include <math.h>
#include <string.h>

constexpr double MEMORY_S = 5;
/* Wide stereo has a correlation near 0, and a wiring fault one near -1. The gap between the two
 * values keeps the choice from flickering. */
constexpr double INVERT_BELOW = -0.6;
constexpr double RESTORE_ABOVE = -0.2;
/* An offset counts when it holds this share of the power. Over a short time a low note has a mean
 * too, so the share must also exceed SETTLING_S divided by the time heard. */
constexpr double MIN_OFFSET_SHARE = 0.002;
constexpr double SETTLING_S = 0.004;
/* Rumble in the silence before the first note holds any share, so at first only a large offset
 * counts. */
constexpr double FIRST_S = 2;
constexpr double MIN_FIRST_OFFSET = 0.02;

static void add_to_sums(ws_downmix_sums *sums, const ws_dsp_kernels *kernels, const float *samples,
                        size_t count, double decay) {
    sums->plain = decay * sums->plain + kernels->sum(samples, count);
    sums->squares = decay * sums->squares + kernels->dot(samples, samples, count);
}

static double spread(const ws_downmix *downmix, const ws_downmix_sums *sums) {
    return fmax(0, sums->squares - sums->plain * sums->plain / downmix->frame_count);
}

/* `mono` holds the channels before this one. Offsets are left out of the correlation. */
static void follow_polarity(ws_downmix *downmix, const ws_dsp_kernels *kernels,
                            const ws_block *block, int channel, const float *mono, double decay) {
    ws_downmix_channel *own = &downmix->channels[channel];
    const size_t count = block->frame_count;
    add_to_sums(&own->itself, kernels, block->channels[channel], count, decay);
    add_to_sums(&own->earlier, kernels, mono, count, decay);
    own->product = decay * own->product + kernels->dot(block->channels[channel], mono, count);
    const double covariance =
        own->product - own->itself.plain * own->earlier.plain / downmix->frame_count;
    const double scale = sqrt(spread(downmix, &own->itself) * spread(downmix, &own->earlier));
    own->is_inverted =
        scale > 0 && covariance < (own->is_inverted ? RESTORE_ABOVE : INVERT_BELOW) * scale;
}

static void remove_offset(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                          double decay, float *mono) {
    const size_t count = block->frame_count;
    ws_downmix_sums *sums = &downmix->mono;
    add_to_sums(sums, kernels, mono, count, decay);
    const double mean = sums->plain / downmix->frame_count;
    const double heard_s = downmix->frame_count / block->sample_rate;
    const double share = fmax(MIN_OFFSET_SHARE, SETTLING_S / heard_s);
    if (mean * sums->plain > share * sums->squares &&
        (heard_s > FIRST_S || fabs(mean) > MIN_FIRST_OFFSET)) {
        for (size_t i = 0; i < count; i++) {
            mono[i] -= (float)mean;
        }
    }
}

void ws_downmix_block(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                      float *mono) {
    const double decay = exp(-(double)block->frame_count / block->sample_rate / MEMORY_S);
    downmix->frame_count = decay * downmix->frame_count + (double)block->frame_count;
    memset(mono, 0, block->frame_count * sizeof *mono);
    for (int c = 0; c < block->channel_count; c++) {
        const ws_downmix_channel before = downmix->channels[c];
        if (c > 0) {
            follow_polarity(downmix, kernels, block, c, mono, decay);
        }
        const float gain =
            (downmix->channels[c].is_inverted ? -1.0F : 1.0F) / (float)block->channel_count;
        if (downmix->channels[c].is_inverted != before.is_inverted) {
            /* The offset that the channel has had in the mix turns over with it. */
            downmix->mono.plain += 2 * gain * before.itself.plain;
        }
        kernels->add_scaled(block->channels[c], gain, block->frame_count, mono);
    }
    remove_offset(downmix, kernels, block, decay, mono);
}
