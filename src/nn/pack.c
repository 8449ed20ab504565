#include "nn/pack.h"

#include "base/array.h"

#include <string.h>

typedef struct {
    const ws_network *network;
    const ws_product_kernels *kernels;
    ws_layer *layer;
    size_t block_count;
    WS_ARRAY(ws_stretch) stretches;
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

/* Packs what one source gives to the tile that starts at `channel`, and moves on to the next
 * source's matrices. */
static void pack_source(packing *own, const int8_t **next, size_t source, size_t channel) {
    const ws_layer *layer = own->layer;
    const ws_weights *weights = &layer->weights;
    const size_t depth = ws_layer_depth(own->network, layer, source) * layer->width;
    const size_t tap_step =
        layer->dilation * ws_layer_stride(&own->network->layers[layer->sources[source]]);
    const size_t row_count = WS_MIN(layer->channels - channel, WS_TILE_CHANNELS);
    for (size_t tap = 0; tap < layer->taps; tap++, *next += layer->channels * depth) {
        for (size_t d = 0; d < depth; d += WS_BLOCK_DEPTH) {
            weights->offsets[own->block_count] = (uint32_t)(tap * tap_step + d);
            own->block_count += fill_block(*next + channel * depth + d, row_count, depth,
                                           &weights->blocks[own->block_count]);
        }
    }
}

[[nodiscard]] static int add_stretches(packing *own, size_t first, size_t source, size_t channel,
                                       ws_error *error) {
    const ws_weights *weights = &own->layer->weights;
    while (first < own->block_count) {
        ws_stretch stretch =
            own->kernels->find_stretch(weights->blocks + first, own->block_count - first);
        stretch.term = (uint8_t)source;
        WS_TRY(ws_array_push(&own->stretches, stretch, error));
        for (size_t c = 0; c < WS_TILE_CHANNELS; c++) {
            weights->biases[channel + c] -= stretch.starts[c][0] + stretch.starts[c][1];
        }
        first += stretch.length;
    }
    return 0;
}

[[nodiscard]] static int pack_tile(packing *own, const int8_t *matrices, size_t channel,
                                   ws_error *error) {
    for (size_t source = 0; source < own->layer->source_count; source++) {
        const size_t first = own->block_count;
        pack_source(own, &matrices, source, channel);
        /* A block of zeros stays, so that no tile is left without a stretch. */
        own->block_count += source == 0 && own->block_count == first;
        WS_TRY(add_stretches(own, first, source, channel, error));
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a convolution has a source
    own->stretches.items[own->stretches.count - 1].ends_tile = true;
    return 0;
}

int ws_pack_weights(const ws_network *network, const int8_t *matrices, ws_layer *layer,
                    ws_error *error) {
    ws_weights *weights = &layer->weights;
    const size_t tile_count = weights->channel_count / WS_TILE_CHANNELS;
    const size_t most = tile_count * ws_layer_total_depth(network, layer) / WS_BLOCK_DEPTH;
    weights->blocks = ws_aligned_calloc(most, sizeof *weights->blocks);
    weights->offsets = ws_aligned_calloc(most, sizeof *weights->offsets);
    if (!weights->blocks || !weights->offsets) {
        return ws_fail_memory(error);
    }
    packing own = {network, ws_product_kernels_for(ws_isa_best()), .layer = layer};
    int status = 0;
    for (size_t tile = tile_count; tile-- && !status;) {
        status = pack_tile(&own, matrices, tile * WS_TILE_CHANNELS, error);
    }
    weights->stretches = own.stretches.items;
    return status;
}
