/* Turns blocks into one channel for analysis: the mean of the channels, with two repairs. A
 * channel in opposite polarity to the first is turned over, or the two would cancel, and a DC
 * offset is taken out. A recording that has neither fault gets the plain mean. */
#ifndef WS_AUDIO_DOWNMIX_H
#define WS_AUDIO_DOWNMIX_H

#include "audio/decoder.h"
#include "kernels/dsp_kernels.h"

/* Starts zeroed. The sums run over the last few seconds. */
typedef struct {
    double energy[WS_MAX_CHANNELS];
    double product_with_first[WS_MAX_CHANNELS];
    bool is_inverted[WS_MAX_CHANNELS];
    double sum;
    double sum_of_squares;
    double frame_count;
} ws_downmix;

/* Writes block->frame_count samples to `mono`, which is no part of the block. */
void ws_downmix_block(ws_downmix *downmix, const ws_dsp_kernels *kernels, const ws_block *block,
                      float *mono);

#endif
