/* The reader's first stage: it decodes an input, cuts out the chosen part, and gives every block
 * the same channels. The blocks keep their own rates. */
#ifndef WS_AUDIO_CUTTER_H
#define WS_AUDIO_CUTTER_H

#include "audio/downmix.h"

typedef struct {
    int sample_rate;
    size_t frame_count;
} ws_cut_block;

typedef struct {
    WS_ARRAY(ws_cut_block) blocks;
    ws_floats frames; /* the blocks' own, interleaved, one block after another */
    bool is_last;
} ws_batch;

/* Set the first four fields and leave the others zero. */
typedef struct {
    const ws_input *input;
    ws_decoder *decoder;
    const ws_dsp_kernels *kernels;
    bool is_mono;
    int channel_count; /* 0 until the part's first block, which sets it */
    uint64_t speakers; /* likewise */
    ws_downmix downmix;
    /* The decoder stands `run_frames` at `run_rate` after `run_start_s`. */
    double run_start_s;
    int64_t run_frames;
    int run_rate;
} ws_cutter;

/* Replaces the batch with the next blocks, until it has `least_size` samples or the part ends. */
[[nodiscard]] int ws_cutter_fill(ws_cutter *cutter, size_t least_size, ws_batch *batch,
                                 ws_error *error);
void ws_batch_free(ws_batch *batch);

#endif
