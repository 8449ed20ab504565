#include "audio/cutter.h"

#include <math.h>

static double position_s(const ws_cutter *cutter) {
    return cutter->run_start_s +
           (cutter->run_rate ? (double)cutter->run_frames / cutter->run_rate : 0);
}

/* How many of the next `count` frames lie before `time_s`. */
static size_t frames_before(const ws_cutter *cutter, double time_s, size_t count) {
    const double frames =
        round((time_s - cutter->run_start_s) * cutter->run_rate) - (double)cutter->run_frames;
    return (size_t)fmin(fmax(frames, 0), (double)count);
}

/* Narrows a block to the part that was asked for, which may leave no frames. */
[[nodiscard]] static int keep_part(ws_cutter *cutter, ws_block *block, bool *is_last,
                                   ws_error *error) {
    const ws_part *part = &cutter->input->part;
    if (block->sample_rate != cutter->run_rate) {
        cutter->run_start_s = position_s(cutter);
        cutter->run_frames = 0;
        cutter->run_rate = block->sample_rate;
    }
    const size_t count = block->frame_count;
    const size_t first = frames_before(cutter, part->start_s, count);
    const size_t end = part->end_s > 0 ? frames_before(cutter, part->end_s, count) : count;
    *is_last = end < count;
    cutter->run_frames += (int64_t)count;
    if (part->channel > block->channel_count && !cutter->channel_count) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no channel %d: it has only %d",
                       cutter->input->name, part->channel, block->channel_count);
    }
    if (part->channel > 0) {
        block->channels[0] = block->channels[(part->channel - 1) % block->channel_count];
        block->channel_count = 1;
        block->speakers = 0;
    }
    for (int c = 0; c < block->channel_count; c++) {
        block->channels[c] += first;
    }
    block->frame_count = end > first ? end - first : 0;
    return 0;
}

[[nodiscard]] static int add_block(ws_cutter *cutter, const ws_block *block, ws_batch *batch,
                                   ws_error *error) {
    if (!cutter->channel_count) {
        cutter->channel_count = cutter->is_mono ? 1 : block->channel_count;
        cutter->speakers = cutter->is_mono ? 0 : block->speakers;
    }
    const size_t channel_count = (size_t)cutter->channel_count;
    WS_TRY(ws_array_reserve(&batch->frames, block->frame_count * channel_count, error));
    float *frames = batch->frames.items + batch->frames.count;
    if (cutter->is_mono || block->channel_count > cutter->channel_count) {
        ws_downmix_block(&cutter->downmix, cutter->kernels, block, frames);
        for (size_t i = block->frame_count * channel_count; channel_count > 1 && i-- > 0;) {
            frames[i] = frames[i / channel_count];
        }
    } else {
        for (size_t c = 0; c < channel_count; c++) {
            const float *channel = block->channels[c % (size_t)block->channel_count];
            for (size_t i = 0; i < block->frame_count; i++) {
                frames[i * channel_count + c] = channel[i];
            }
        }
    }
    batch->frames.count += block->frame_count * channel_count;
    return ws_array_push(&batch->blocks, ((ws_cut_block){block->sample_rate, block->frame_count}),
                         error);
}

int ws_cutter_fill(ws_cutter *cutter, size_t least_size, ws_batch *batch, ws_error *error) {
    batch->blocks.count = batch->frames.count = 0;
    batch->is_last = false;
    while (batch->frames.count < least_size && !batch->is_last) {
        ws_block block;
        WS_TRY(ws_decoder_next(cutter->decoder, &block, error));
        batch->is_last = block.frame_count == 0;
        if (block.frame_count) {
            WS_TRY(keep_part(cutter, &block, &batch->is_last, error));
        }
        if (block.frame_count) {
            WS_TRY(add_block(cutter, &block, batch, error));
        }
    }
    return 0;
}

void ws_batch_free(ws_batch *batch) {
    ws_array_free(&batch->blocks);
    ws_array_free(&batch->frames);
}
