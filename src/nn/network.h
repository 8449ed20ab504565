/* A network as its weight file gives it. It never changes, so threads may share one; nn/pass.h runs
 * it. training/graph.py defines the layers, and docs/training.md the file. */
#ifndef WS_NN_NETWORK_H
#define WS_NN_NETWORK_H

#include "base/error.h"
#include "base/hash.h"
#include "kernels/product_kernels.h"

#include <stddef.h>
#include <stdint.h>

constexpr int WS_NETWORK_NAME_SIZE = 16;
constexpr int WS_LAYER_MAX_SOURCES = 4;
constexpr int WS_LAYER_MAX_TAPS = 9;

typedef enum {
    WS_LAYER_INPUT,
    WS_LAYER_HIDDEN,
    WS_LAYER_RESIDUAL,
    WS_LAYER_OUTPUT, /* the only kind whose values are floats; the others' are bytes up to 127 */
    WS_LAYER_SOFTMAX,
    WS_LAYER_MAXIMUM,
    WS_LAYER_KIND_COUNT
} ws_layer_kind;

typedef struct {
    char name[WS_NETWORK_NAME_SIZE + 1];
    ws_layer_kind kind;
    size_t positions, channels;
    size_t width;                 /* taps along positions */
    size_t taps, dilation, ahead; /* along time; `ahead` of the taps lie in the future */
    size_t source_count;
    size_t sources[WS_LAYER_MAX_SOURCES];
    size_t size;        /* values in a frame */
    size_t gap;         /* zero bytes round each frame, which pad convolutions along positions */
    ws_weights weights; /* of a convolution */
} ws_layer;

typedef struct {
    char name[WS_NETWORK_NAME_SIZE + 1];
    size_t count;
    float *values;
} ws_named_floats;

typedef struct {
    char *label; /* names the file in messages */
    ws_hash id;  /* of the file's bytes */
    size_t layer_count, array_count;
    ws_layer *layers;
    ws_named_floats *arrays;
} ws_network;

void ws_network_free(ws_network *network);

/* An input or output layer that the caller needs. */
typedef struct {
    const char *name;
    ws_layer_kind kind;
    size_t size;
} ws_port;

/* These fail with a sentence that says the file holds another kind of network. */
[[nodiscard]] int ws_network_ports(const ws_network *network, const ws_port *ports, size_t count,
                                   size_t *layers, ws_error *error);
[[nodiscard]] int ws_network_array(const ws_network *network, const char *name, size_t count,
                                   const float **values, ws_error *error);

static inline bool ws_layer_is_convolution(const ws_layer *layer) {
    return layer->kind >= WS_LAYER_HIDDEN && layer->kind <= WS_LAYER_OUTPUT;
}

/* How many values of its `source`th source a layer sees at each position. */
static inline size_t ws_layer_depth(const ws_network *network, const ws_layer *layer,
                                    size_t source) {
    return network->layers[layer->sources[source]].size / layer->positions;
}

/* How many weights each channel of a convolution has. */
static inline size_t ws_layer_total_depth(const ws_network *network, const ws_layer *layer) {
    size_t depth = 0;
    for (size_t i = 0; i < layer->source_count; i++) {
        depth += ws_layer_depth(network, layer, i) * layer->width * layer->taps;
    }
    return depth;
}

/* Bytes from one of a layer's frames to the next. */
static inline size_t ws_layer_stride(const ws_layer *layer) {
    return layer->kind == WS_LAYER_OUTPUT
               ? (layer->size + layer->weights.channel_count - layer->channels) * sizeof(float)
               : layer->size + layer->gap;
}

#endif
