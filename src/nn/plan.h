/* When each layer of a network runs in a stream, and what it must keep.
 *
 * A layer that looks ahead runs that many frames behind its sources. A layer with one position
 * takes a block's frames as the rows of one product. One with several takes a frame at a time, so
 * it can be lazy: unless an eager layer reads it, a frame is computed when an output that depends
 * on it is asked for. */
#ifndef WS_NN_PLAN_H
#define WS_NN_PLAN_H

#include "nn/network.h"

typedef enum {
    WS_UNUSED,
    WS_LAZY,
    WS_EAGER
} ws_demand;

typedef struct {
    ws_demand demand;
    size_t delay;   /* frames behind the input */
    size_t memory;  /* earlier input frames that reach it */
    size_t reach;   /* later output frames that it reaches */
    size_t history; /* frames kept from earlier blocks */

} ws_layer_plan;

typedef struct {
    size_t delay, memory; /* the most of any layer */
    ws_layer_plan *layers;
} ws_plan;

/* Plans the layers that `outputs` depend on. The caller frees plan->layers. */
[[nodiscard]] int ws_plan_make(const ws_network *network, const size_t *outputs,
                               size_t output_count, ws_plan *plan, ws_error *error);

static inline size_t ws_frames_before(const ws_layer *layer) {
    return (layer->taps - 1 - layer->ahead) * layer->dilation;
}

#endif
