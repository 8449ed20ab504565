#include "audio/downmix.h"

#include <math.h>
#include <string.h>

constexpr double MEMORY_S = 5;
/* Wide stereo has a correlation near 0, and a wiring fault one near -1. The gap between the two
 * values keeps the choice from flickering. */
constexpr double OPPOSED_BELOW = -0.6;
constexpr double RESTORE_ABOVE = -0.2;
/* Turning an opposed channel over would mend a wiring fault, but cancel a centred voice over a band
 * that alone is opposed, and the two cannot be told apart here. Weights of one sign cancel no voice
 * that the mean keeps. With these, a wiring fault in stereo gives exactly the left channel. */
constexpr float OPPOSED_RATIO = 3;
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
    add_to_sums(&own->earlier, kernels, mono, count, decay);
    own->product = decay * own->product + kernels->dot(block->channels[channel], mono, count);
    const double covariance =
        own->product - own->itself.plain * own->earlier.plain / downmix->frame_count;
    const double scale = sqrt(spread(downmix, &own->itself) * spread(downmix, &own->earlier));
    own->is_opposed =
        scale > 0 && covariance < (own->is_opposed ? RESTORE_ABOVE : OPPOSED_BELOW) * scale;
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

/* `mono` starts silent. The offset of the mix is worked out from those of the channels, so that it
 * follows a change of their weights. */
static void add_channels(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                         double decay, float *mono) {
    const size_t count = block->frame_count;
    bool has_opposed = false;
    double earlier_sum = 0;
    for (int c = 0; c < block->channel_count; c++) {
        ws_downmix_channel *own = &downmix->channels[c];
        const double own_sum = own->itself.plain;
        add_to_sums(&own->itself, kernels, block->channels[c], count, decay);
        if (c > 0) {
            follow_polarity(downmix, kernels, block, c, mono, decay);
        }
        const float gain = (own->is_opposed ? 1 / OPPOSED_RATIO : 1) / (float)block->channel_count;
        kernels->add_scaled(block->channels[c], gain, count, mono);
        earlier_sum += gain * own_sum;
        has_opposed |= own->is_opposed;
    }
    for (size_t i = 0; has_opposed && i < count; i++) {
        mono[i] *= OPPOSED_RATIO;
    }
    downmix->mono.plain = earlier_sum * (has_opposed ? OPPOSED_RATIO : 1);
}

void ws_downmix_block(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                      float *mono) {
    const double decay = exp(-(double)block->frame_count / block->sample_rate / MEMORY_S);
    downmix->frame_count = decay * downmix->frame_count + (double)block->frame_count;
    if (block->channel_count == 1) {
        memcpy(mono, block->channels[0], block->frame_count * sizeof *mono);
    } else {
        memset(mono, 0, block->frame_count * sizeof *mono);
        add_channels(downmix, kernels, block, decay, mono);
    }
    remove_offset(downmix, kernels, block, decay, mono);
}
