/* Turns blocks into one channel for analysis: the mean of the channels, with two repairs. A
 * channel in opposite polarity to those before it counts less, or they would cancel, and a DC
 * offset is taken out. A recording that has neither fault gets the plain mean. */
#ifndef WS_AUDIO_DOWNMIX_H
#define WS_AUDIO_DOWNMIX_H

#include "audio/decoder.h"
#include "kernels/dsp_kernels.h"

/* Over the last few seconds. */
typedef struct {
    double plain;
    double squares;
} ws_downmix_sums;

typedef struct {
    ws_downmix_sums itself;
    ws_downmix_sums earlier; /* the mix of the channels before it */
    double product;
    bool is_opposed;
} ws_downmix_channel;

/* Starts zeroed. */
typedef struct {
    ws_downmix_channel channels[WS_MAX_CHANNELS];
    ws_downmix_sums mono;
    double frame_count;
} ws_downmix;

/* Writes block->frame_count samples to `mono`, which is no part of the block. */
void ws_downmix_block(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                      float *mono);

#endif
