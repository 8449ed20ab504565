#include "nn/pack.h"

#include "base/array.h"

#include <string.h>

typedef struct {
    const ws_network *network;
    const ws_product_kernels *kernels;
    ws_layer *layer;
    size_t block_count, stretch_count;
} packing;

/* False if its weights are all zero. `rows` is `row_count` channels of `depth` weights. */
static bool fill_block(const int8_t *rows, size_t row_count, size_t depth, ws_weight_block *block) {
    static const ws_weight_block zeros;
    *block = zeros;
    for (size_t c = 0; c < row_count; c++) {
        memcpy(block->weights[c], rows + c * depth, WS_BLOCK_DEPTH);
    }
    return memcmp(block, &zeros, sizeof zeros) != 0;
}

/* Packs what one source gives to the tile that starts at `channel`. Returns the next source's
 * matrices. */
static const int8_t *pack_source(packing *own, const int8_t *matrices, size_t source,
                                 size_t channel) {
    const ws_layer *layer = own->layer;
    const ws_weights *weights = &layer->weights;
    const size_t depth = ws_layer_depth(own->network, layer, source) * layer->width;
    const size_t tap_step =
        layer->dilation * ws_layer_stride(&own->network->layers[layer->sources[source]]);
    const size_t row_count = WS_MIN(layer->channels - channel, WS_TILE_CHANNELS);
    size_t first = own->block_count;
    for (size_t tap = 0; tap < layer->taps; tap++, matrices += layer->channels * depth) {
        for (size_t d = 0; d < depth; d += WS_BLOCK_DEPTH) {
            weights->offsets[own->block_count] = (uint32_t)(tap * tap_step + d);
            own->block_count += fill_block(matrices + channel * depth + d, row_count, depth,
                                           &weights->blocks[own->block_count]);
        }
    }
    /* A block of zeros stays, so that no tile is left without a stretch. */
    own->block_count += source == 0 && own->block_count == first;
    while (first < own->block_count) {
        const size_t length =
            own->kernels->longest_stretch(weights->blocks + first, own->block_count - first);
        weights->stretches[own->stretch_count++] =
            (ws_stretch){(uint8_t)source, (uint8_t)length, false};
        first += length;
    }
    return matrices;
}

int ws_pack_weights(const ws_network *network, const int8_t *matrices, ws_layer *layer,
                    ws_error *error) {
    ws_weights *weights = &layer->weights;
    const size_t tile_count = weights->channel_count / WS_TILE_CHANNELS;
    const size_t most = tile_count * ws_layer_total_depth(network, layer) / WS_BLOCK_DEPTH;
    weights->blocks = aligned_alloc(sizeof *weights->blocks, most * sizeof *weights->blocks);
    weights->offsets = malloc(most * sizeof *weights->offsets);
    weights->stretches = malloc(most * sizeof *weights->stretches);
    if (!weights->blocks || !weights->offsets || !weights->stretches) {
        return ws_fail_memory(error);
    }
    packing own = {network, ws_product_kernels_for(ws_isa_best()), layer, 0, 0};
    for (size_t tile = tile_count; tile--;) {
        const int8_t *next = matrices;
        for (size_t source = 0; source < layer->source_count; source++) {
            next = pack_source(&own, next, source, tile * WS_TILE_CHANNELS);
        }
        weights->stretches[own.stretch_count - 1].ends_tile = true;
    }
    return 0;
}
