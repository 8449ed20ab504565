/* Each layer keeps its latest frames in a buffer: some history, then the current block. A layer
 * that looks ahead runs that many frames behind its sources. Zeros between frames pad convolutions
 * along positions. */
#include "nn/pass.h"

#include "base/array.h"
#include "kernels/network_kernels.h"

#include <string.h>

typedef struct {
    bool needed;
    size_t delay;   /* frames behind the input */
    size_t memory;  /* earlier input frames that reach it */
    size_t history; /* frames kept from earlier blocks */
    size_t gap;     /* zero bytes round each frame */
    size_t stride;
    uint8_t *bytes;
} stage;

struct ws_pass {
    const ws_network *network;
    const ws_network_kernels *kernels;
    size_t delay, memory;
    int64_t position;   /* frames that have been run */
    int64_t end;        /* frames that were input */
    size_t block_count; /* frames in the latest block */
    float *padded;      /* an output before its padding channels are dropped */
    stage stages[];
};

static uint8_t *frame_at(const stage *at, ptrdiff_t frame) {
    return at->bytes + at->gap + (size_t)((ptrdiff_t)at->history + frame) * at->stride;
}

static size_t frames_before(const ws_layer *layer) {
    return (layer->taps - 1 - layer->ahead) * layer->dilation;
}

static void plan_layer(ws_pass *pass, size_t index) {
    const ws_layer *layer = &pass->network->layers[index];
    stage *own = &pass->stages[index];
    for (size_t i = 0; i < layer->source_count; i++) {
        const stage *source = &pass->stages[layer->sources[i]];
        own->delay = WS_MAX(own->delay, source->delay + layer->ahead * layer->dilation);
        own->memory = WS_MAX(own->memory, source->memory + frames_before(layer));
    }
    for (size_t i = 0; i < layer->source_count; i++) {
        stage *source = &pass->stages[layer->sources[i]];
        size_t reach = own->delay - source->delay + frames_before(layer);
        source->history = WS_MAX(source->history, reach);
        size_t overhang = layer->width / 2 * ws_layer_depth(pass->network, layer, i);
        source->gap = WS_MAX(source->gap, overhang);
    }
}

static void plan(ws_pass *pass, const size_t *outputs, size_t output_count) {
    const ws_network *network = pass->network;
    for (size_t i = 0; i < output_count; i++) {
        pass->stages[outputs[i]].needed = true;
    }
    for (size_t index = network->layer_count; index--;) {
        const ws_layer *layer = &network->layers[index];
        pass->stages[index].needed |= layer->kind == WS_LAYER_INPUT;
        for (size_t i = 0; i < layer->source_count; i++) {
            pass->stages[layer->sources[i]].needed |= pass->stages[index].needed;
        }
    }
    for (size_t index = 0; index < network->layer_count; index++) {
        if (pass->stages[index].needed) {
            plan_layer(pass, index);
            pass->delay = WS_MAX(pass->delay, pass->stages[index].delay);
            pass->memory = WS_MAX(pass->memory, pass->stages[index].memory);
        }
    }
    for (size_t i = 0; i < output_count; i++) {
        stage *output = &pass->stages[outputs[i]];
        output->history = WS_MAX(output->history, pass->delay - output->delay);
    }
}

static int allocate(ws_pass *pass, ws_error *error) {
    size_t padded_count = 1;
    for (size_t index = 0; index < pass->network->layer_count; index++) {
        const ws_layer *layer = &pass->network->layers[index];
        stage *own = &pass->stages[index];
        if (!own->needed) {
            continue;
        }
        own->stride = layer->size + own->gap;
        if (layer->kind == WS_LAYER_OUTPUT) {
            own->stride = layer->size * sizeof(float);
            size_t rows = WS_MAX(layer->positions, (size_t)WS_PASS_BLOCK);
            padded_count = WS_MAX(padded_count, rows * layer->padded_channels);
        }
        own->bytes = ws_aligned_calloc(own->gap + (own->history + WS_PASS_BLOCK) * own->stride, 1);
        if (!own->bytes) {
            return ws_fail_memory(error);
        }
    }
    pass->padded = ws_aligned_calloc(padded_count, sizeof(float));
    return pass->padded ? 0 : ws_fail_memory(error);
}

int ws_pass_new(const ws_network *network, const size_t *outputs, size_t output_count,
                ws_pass **pass, ws_error *error) {
    ws_pass *made = calloc(1, sizeof *made + network->layer_count * sizeof(stage));
    if (!made) {
        return ws_fail_memory(error);
    }
    made->network = network;
    made->kernels = ws_network_kernels_for(ws_isa_best());
    plan(made, outputs, output_count);
    int status = allocate(made, error);
    if (status) {
        ws_pass_free(made);
        return status;
    }
    *pass = made;
    return 0;
}

void ws_pass_free(ws_pass *pass) {
    if (!pass) {
        return;
    }
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        free(pass->stages[i].bytes);
    }
    free(pass->padded);
    free(pass);
}

void ws_pass_reset(ws_pass *pass) {
    pass->position = pass->end = 0;
    pass->block_count = 0;
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        const stage *own = &pass->stages[i];
        if (own->needed) {
            memset(own->bytes, 0, own->gap + own->history * own->stride);
        }
    }
}

size_t ws_pass_delay(const ws_pass *pass) {
    return pass->delay;
}

size_t ws_pass_memory(const ws_pass *pass) {
    return pass->memory;
}

uint8_t *ws_pass_input(ws_pass *pass, size_t layer, size_t frame) {
    return frame_at(&pass->stages[layer], (ptrdiff_t)frame - pass->end);
}

const float *ws_pass_output(const ws_pass *pass, size_t layer, size_t frame) {
    const stage *own = &pass->stages[layer];
    const int64_t block_start = pass->position - (int64_t)pass->block_count;
    return (const float *)frame_at(own, (int64_t)(frame + own->delay) - block_start);
}

/* The frame of `source` that is at the same time as `frame` of `own`. */
static const uint8_t *aligned(const stage *own, const stage *source, ptrdiff_t frame) {
    return frame_at(source, frame - (ptrdiff_t)(own->delay - source->delay));
}

/* Computes `rows` rows from `frame` on: the positions of that frame or, where the layer has one
 * position, successive frames. */
static void convolve(const ws_pass *pass, size_t index, ptrdiff_t frame, size_t rows) {
    const ws_layer *layer = &pass->network->layers[index];
    const stage *own = &pass->stages[index];
    const bool flat = layer->positions == 1;
    ws_term terms[WS_LAYER_MAX_SOURCES * WS_LAYER_MAX_TAPS];
    ws_product product = {.terms = terms,
                          .row_count = (rows + WS_TILE_ROWS - 1) & -(size_t)WS_TILE_ROWS,
                          .channel_count = layer->padded_channels,
                          .weights = layer->weights,
                          .biases = layer->biases,
                          .scales = layer->scales,
                          .bytes = frame_at(own, frame),
                          .stride = flat ? own->stride : layer->channels};
    for (size_t i = 0; i < layer->source_count; i++) {
        const stage *source = &pass->stages[layer->sources[i]];
        const size_t depth = ws_layer_depth(pass->network, layer, i);
        const uint8_t *first = aligned(own, source, frame - (ptrdiff_t)frames_before(layer));
        for (size_t tap = 0; tap < layer->taps; tap++) {
            terms[product.term_count++] =
                (ws_term){first + tap * layer->dilation * source->stride - layer->width / 2 * depth,
                          flat ? source->stride : depth, layer->width * depth};
        }
    }
    if (layer->kind == WS_LAYER_RESIDUAL) {
        product.residual = aligned(own, &pass->stages[layer->sources[0]], frame);
        product.residual_stride = flat ? pass->stages[layer->sources[0]].stride : layer->channels;
    } else if (layer->kind == WS_LAYER_OUTPUT) {
        product.floats = pass->padded;
        product.stride = layer->padded_channels;
    }
    pass->kernels->multiply(&product);
    for (size_t row = 0; product.floats && row < rows; row++) {
        const size_t size = layer->channels * sizeof(float);
        memcpy(product.bytes + row * size, product.floats + row * product.stride, size);
    }
}

static void compute(const ws_pass *pass, size_t index, size_t frame_count) {
    const ws_layer *layer = &pass->network->layers[index];
    const stage *own = &pass->stages[index];
    if (ws_layer_is_convolution(layer) && layer->positions == 1) {
        convolve(pass, index, 0, frame_count);
        return;
    }
    for (ptrdiff_t frame = 0; frame < (ptrdiff_t)frame_count; frame++) {
        const uint8_t *source = aligned(own, &pass->stages[layer->sources[0]], frame);
        if (layer->kind == WS_LAYER_SOFTMAX) {
            pass->kernels->softmax((const float *)source, layer->size, frame_at(own, frame));
        } else if (layer->kind == WS_LAYER_MAXIMUM) {
            pass->kernels->maximum(source, layer->positions, layer->channels, frame_at(own, frame));
        } else {
            convolve(pass, index, frame, layer->positions);
        }
    }
}

static void keep_history(const stage *own, size_t frame_count) {
    uint8_t *oldest = frame_at(own, -(ptrdiff_t)own->history);
    memmove(oldest, oldest + frame_count * own->stride, own->history * own->stride);
}

static size_t ready_count(const ws_pass *pass) {
    return (size_t)WS_MAX(0, pass->position - (int64_t)pass->delay);
}

static ws_pass_span advance(ws_pass *pass, size_t frame_count) {
    const size_t first = ready_count(pass);
    const ws_network *network = pass->network;
    for (size_t index = 0; index < network->layer_count; index++) {
        const stage *own = &pass->stages[index];
        if (!own->needed) {
            continue;
        }
        if (network->layers[index].kind != WS_LAYER_INPUT) {
            keep_history(own, pass->block_count);
            compute(pass, index, frame_count);
        }
        for (ptrdiff_t frame = 0; frame < (ptrdiff_t)frame_count; frame++) {
            const int64_t time = pass->position + frame - (int64_t)own->delay;
            if (time < 0 || time >= pass->end) {
                memset(frame_at(own, frame), 0, own->stride);
            }
        }
    }
    /* Inputs move on now, as the caller fills them before the next run. */
    for (size_t index = 0; index < network->layer_count; index++) {
        if (network->layers[index].kind == WS_LAYER_INPUT) {
            keep_history(&pass->stages[index], frame_count);
        }
    }
    pass->position += (int64_t)frame_count;
    pass->block_count = frame_count;
    return (ws_pass_span){first, ready_count(pass)};
}

bool ws_pass_is_full(const ws_pass *pass, size_t end) {
    return end - (size_t)pass->end == WS_PASS_BLOCK;
}

ws_pass_span ws_pass_run(ws_pass *pass, size_t end) {
    const size_t frame_count = end - (size_t)pass->end;
    pass->end = (int64_t)end;
    return frame_count ? advance(pass, frame_count) : (ws_pass_span){0};
}

bool ws_pass_drain(ws_pass *pass, ws_pass_span *ready) {
    const size_t left = (size_t)(pass->end - pass->position) + pass->delay;
    if (left) {
        *ready = advance(pass, WS_MIN(left, (size_t)WS_PASS_BLOCK));
    }
    return left > 0;
}
