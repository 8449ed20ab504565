#include "audio/downmix.h"

#include <math.h>
#include <string.h>

static const double MEMORY_S = 5;
/* Wide stereo has a correlation near 0, and a wiring fault one near -1. The gap between the two
 * values keeps the choice from flickering. */
static const double INVERT_BELOW = -0.6;
static const double RESTORE_ABOVE = -0.2;
/* An offset counts when it holds this share of the power. Over a short time a low note has a mean
 * too, so the share must also exceed SETTLING_S divided by the time heard. */
static const double MIN_OFFSET_SHARE = 0.002;
static const double SETTLING_S = 0.004;
/* Rumble in the silence before the first note holds any share, so at first only a large offset
 * counts. */
static const double FIRST_S = 2;
static const double MIN_FIRST_OFFSET = 0.02;

static void follow_polarity(ws_downmix *downmix, const ws_dsp_kernels *kernels,
                            const ws_block *block, double decay) {
    const size_t count = block->frame_count;
    for (int c = 0; c < block->channel_count; c++) {
        const float *channel = block->channels[c];
        downmix->energy[c] = decay * downmix->energy[c] + kernels->dot(channel, channel, count);
        if (c == 0) {
            continue;
        }
        double *product = &downmix->product_with_first[c];
        *product = decay * *product + kernels->dot(channel, block->channels[0], count);
        const double limit = downmix->is_inverted[c] ? RESTORE_ABOVE : INVERT_BELOW;
        downmix->is_inverted[c] = *product < limit * sqrt(downmix->energy[0] * downmix->energy[c]);
    }
}

static void remove_offset(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                          double decay, float *mono) {
    const size_t count = block->frame_count;
    downmix->sum = decay * downmix->sum + kernels->sum(mono, count);
    downmix->sum_of_squares = decay * downmix->sum_of_squares + kernels->dot(mono, mono, count);
    downmix->frame_count = decay * downmix->frame_count + (double)count;
    const double mean = downmix->sum / downmix->frame_count;
    const double heard_s = downmix->frame_count / block->sample_rate;
    const double share = fmax(MIN_OFFSET_SHARE, SETTLING_S / heard_s);
    if (mean * downmix->sum > share * downmix->sum_of_squares &&
        (heard_s > FIRST_S || fabs(mean) > MIN_FIRST_OFFSET)) {
        for (size_t i = 0; i < count; i++) {
            mono[i] -= (float)mean;
        }
    }
}

void ws_downmix_block(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                      float *mono) {
    const double decay = exp(-(double)block->frame_count / block->sample_rate / MEMORY_S);
    if (block->channel_count > 1) {
        follow_polarity(downmix, kernels, block, decay);
    }
    memset(mono, 0, block->frame_count * sizeof *mono);
    for (int c = 0; c < block->channel_count; c++) {
        const float gain = (downmix->is_inverted[c] ? -1.0F : 1.0F) / (float)block->channel_count;
        kernels->add_scaled(block->channels[c], gain, block->frame_count, mono);
    }
    remove_offset(downmix, kernels, block, decay, mono);
}
