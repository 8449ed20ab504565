#include "audio/narrower.h"

ws_narrower ws_narrower_make(bool is_live) {
    return (ws_narrower){
        .dsp = ws_dsp_kernels_for(ws_isa_best()),
        .resampler = {.target_rate = WS_SAMPLE_RATE, .channel_count = 1, .is_live = is_live}};
}

void ws_narrower_free(ws_narrower *narrower) {
    ws_resampler_free(&narrower->resampler);
    ws_array_free(&narrower->mixed);
    ws_array_free(&narrower->mono);
}

int ws_narrower_take(ws_narrower *own, const ws_block *block, bool is_last, ws_error *error) {
    own->mono.count = 0;
    if (block->frame_count) {
        WS_TRY(ws_array_reserve(&own->mixed, block->frame_count, error));
        ws_downmix_block(&own->downmix, own->dsp, block, own->mixed.items);
        WS_TRY(ws_resampler_push(&own->resampler, own->mixed.items, block->frame_count,
                                 block->sample_rate, &own->mono, error));
    }
    return is_last ? ws_resampler_flush(&own->resampler, &own->mono, error) : 0;
}
