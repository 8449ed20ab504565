/* Each layer keeps its latest frames side by side in a buffer: some history, then a block. */
#include "nn/pass.h"

#include "base/array.h"
#include "kernels/network_kernels.h"
#include "nn/plan.h"

#include <string.h>

typedef struct {
    const ws_layer_plan *plan;
    size_t gap, stride;
    int64_t origin; /* the first frame in `bytes` */
    uint8_t *bytes;
    bool *is_done; /* for each frame in `bytes` */

} stage;

struct ws_pass {
    const ws_network *network;
    const ws_network_kernels *kernels;
    const ws_product_kernels *product;
    ws_plan plan;
    int64_t position; /* frames that have been run */
    int64_t end;      /* frames that were input */
    int64_t skipped;  /* frames of output that nobody reads */
    int32_t *sums;
    stage stages[];
};

static uint8_t *frame_at(const stage *at, int64_t frame) {
    return at->bytes + at->gap + (size_t)(frame - at->origin) * at->stride;
}

/* The spare frames take the rows that round a product up. */
static size_t capacity(const stage *own) {
    return own->plan->history + WS_PASS_BLOCK + WS_TILE_ROWS;
}

[[nodiscard]] static int allocate(ws_pass *pass, ws_error *error) {
    size_t most_rows = WS_PASS_BLOCK;
    for (size_t index = 0; index < pass->network->layer_count; index++) {
        const ws_layer *layer = &pass->network->layers[index];
        stage *own = &pass->stages[index];
        own->plan = &pass->plan.layers[index];
        if (!own->plan->demand) {
            continue;
        }
        most_rows = WS_MAX(most_rows, layer->positions);
        own->gap = layer->gap;
        own->stride = ws_layer_stride(layer);
        own->bytes = ws_aligned_calloc(own->gap + capacity(own) * own->stride, 1);
        own->is_done = calloc(capacity(own), sizeof *own->is_done);
        if (!own->bytes || !own->is_done) {
            return ws_fail_memory(error);
        }
    }
    pass->sums = ws_aligned_calloc(most_rows * WS_TILE_CHANNELS, sizeof *pass->sums);
    return pass->sums ? 0 : ws_fail_memory(error);
}

int ws_pass_new(const ws_network *network, const size_t *outputs, size_t output_count,
                ws_pass **pass, ws_error *error) {
    ws_pass *made = calloc(1, sizeof *made + network->layer_count * sizeof(stage));
    if (!made) {
        return ws_fail_memory(error);
    }
    made->network = network;
    made->kernels = ws_network_kernels_for(ws_isa_best());
    made->product = ws_product_kernels_for(ws_isa_best());
    int status = ws_plan_make(network, outputs, output_count, &made->plan, error);
    status = status ? status : allocate(made, error);
    if (status) {
        ws_pass_free(made);
        return status;
    }
    ws_pass_reset(made);
    *pass = made;
    return 0;
}

void ws_pass_free(ws_pass *pass) {
    if (!pass) {
        return;
    }
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        free(pass->stages[i].bytes);
        free(pass->stages[i].is_done);
    }
    free(pass->plan.layers);
    free(pass->sums);
    free(pass);
}

void ws_pass_reset(ws_pass *pass) {
    pass->position = pass->end = pass->skipped = 0;
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        stage *own = &pass->stages[i];
        if (own->plan->demand) {
            own->origin = -(int64_t)(own->plan->delay + own->plan->history);
            memset(own->bytes, 0, own->gap + own->plan->history * own->stride);
            memset(own->is_done, 0, capacity(own));
        }
    }
}

void ws_pass_skip(ws_pass *pass, size_t first) {
    pass->skipped = (int64_t)first;
}

size_t ws_pass_delay(const ws_pass *pass) {
    return pass->plan.delay;
}

size_t ws_pass_memory(const ws_pass *pass) {
    return pass->plan.memory;
}

/* Leaves only the history in a buffer, at its start. */
static void make_room(const ws_pass *pass, stage *own) {
    const int64_t oldest = pass->position - (int64_t)(own->plan->delay + own->plan->history);
    if (oldest > own->origin) {
        memmove(frame_at(own, own->origin), frame_at(own, oldest),
                own->plan->history * own->stride);
        memmove(own->is_done, own->is_done + (oldest - own->origin), own->plan->history);
        memset(own->is_done + own->plan->history, 0, capacity(own) - own->plan->history);
        own->origin = oldest;
    }
}

uint8_t *ws_pass_input(ws_pass *pass, size_t layer, size_t frame) {
    make_room(pass, &pass->stages[layer]);
    return frame_at(&pass->stages[layer], (int64_t)frame);
}

/* Computes `rows` rows from `frame` on: the positions of that frame or, where the layer has one
 * position, successive frames. */
static void convolve(const ws_pass *pass, size_t index, int64_t frame, size_t rows) {
    const ws_layer *layer = &pass->network->layers[index];
    const stage *own = &pass->stages[index];
    const bool flat = layer->positions == 1;
    ws_term terms[WS_LAYER_MAX_SOURCES];
    ws_product product = {.terms = terms,
                          .row_count = (rows + WS_TILE_ROWS - 1) & -(size_t)WS_TILE_ROWS,
                          .weights = layer->weights,
                          .bytes = frame_at(own, frame),
                          .stride = flat ? own->stride : layer->channels,
                          .sums = pass->sums};
    for (size_t i = 0; i < layer->source_count; i++) {
        const stage *source = &pass->stages[layer->sources[i]];
        const size_t depth = ws_layer_depth(pass->network, layer, i);
        const uint8_t *first = frame_at(source, frame - (int64_t)ws_frames_before(layer));
        terms[i] = (ws_term){first - layer->width / 2 * depth, flat ? source->stride : depth};
    }
    if (layer->kind == WS_LAYER_RESIDUAL) {
        product.residual = frame_at(&pass->stages[layer->sources[0]], frame);
        product.residual_stride = flat ? pass->stages[layer->sources[0]].stride : layer->channels;
    } else if (layer->kind == WS_LAYER_OUTPUT) {
        product.floats = (float *)product.bytes;
        product.stride = flat ? layer->weights.channel_count : layer->channels;
    }
    pass->product->multiply(&product);
}

/* Frames before the start and past the end are zeros. */
static void compute(const ws_pass *pass, size_t index, int64_t first, int64_t end) {
    const ws_layer *layer = &pass->network->layers[index];
    const stage *own = &pass->stages[index];
    const bool flat = ws_layer_is_convolution(layer) && layer->positions == 1;
    if (flat) {
        convolve(pass, index, first, (size_t)(end - first));
    }
    const stage *source = &pass->stages[layer->sources[0]];
    for (int64_t frame = first; frame < end; frame++) {
        uint8_t *target = frame_at(own, frame);
        if (frame < 0 || frame >= pass->end) {
            memset(target, 0, own->stride);
        } else if (layer->kind == WS_LAYER_SOFTMAX) {
            pass->kernels->softmax((const float *)frame_at(source, frame), layer->size, target);
        } else if (layer->kind == WS_LAYER_MAXIMUM) {
            pass->kernels->maximum(frame_at(source, frame), layer->positions, layer->channels,
                                   target);
        } else if (!flat && layer->kind != WS_LAYER_INPUT) {
            convolve(pass, index, frame, layer->positions);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): sources come earlier, so it is no deeper than the network
static void compute_if_lazy(ws_pass *pass, size_t index, int64_t frame) {
    const ws_layer *layer = &pass->network->layers[index];
    stage *own = &pass->stages[index];
    if (own->plan->demand != WS_LAZY || own->is_done[frame - own->origin]) {
        return;
    }
    const int64_t first = frame - (int64_t)ws_frames_before(layer);
    for (size_t i = 0; i < layer->source_count; i++) {
        for (size_t tap = 0; tap < layer->taps; tap++) {
            compute_if_lazy(pass, layer->sources[i], first + (int64_t)(tap * layer->dilation));
        }
    }
    compute(pass, index, frame, frame + 1);
    own->is_done[frame - own->origin] = true;
}

const void *ws_pass_output(ws_pass *pass, size_t layer, size_t frame) {
    compute_if_lazy(pass, layer, (int64_t)frame);
    return frame_at(&pass->stages[layer], (int64_t)frame);
}

static size_t ready_count(const ws_pass *pass) {
    return (size_t)WS_MAX(0, pass->position - (int64_t)pass->plan.delay);
}

static ws_pass_span advance(ws_pass *pass, size_t frame_count) {
    const size_t first_ready = ready_count(pass);
    for (size_t index = 0; index < pass->network->layer_count; index++) {
        stage *own = &pass->stages[index];
        if (own->plan->demand) {
            make_room(pass, own);
        }
        const int64_t first = pass->position - (int64_t)own->plan->delay;
        const int64_t end = first + (int64_t)frame_count;
        if (own->plan->demand == WS_EAGER && end > pass->skipped - (int64_t)own->plan->reach) {
            compute(pass, index, first, end);
        }
    }
    pass->position += (int64_t)frame_count;
    return (ws_pass_span){first_ready, ready_count(pass)};
}

bool ws_pass_is_full(const ws_pass *pass, size_t end) {
    return end - (size_t)pass->end == WS_PASS_BLOCK;
}

ws_pass_span ws_pass_run(ws_pass *pass, size_t end) {
    const size_t frame_count = end - (size_t)pass->end;
    pass->end = (int64_t)end;
    return frame_count ? advance(pass, frame_count) : (ws_pass_span){};
}

bool ws_pass_drain(ws_pass *pass, ws_pass_span *ready) {
    const size_t left = (size_t)(pass->end - pass->position) + pass->plan.delay;
    if (left) {
        *ready = advance(pass, WS_MIN(left, (size_t)WS_PASS_BLOCK));
    }
    return left > 0;
}
