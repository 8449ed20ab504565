#include "nn/plan.h"

#include "base/array.h"

static void plan_demand(const ws_network *network, ws_plan *plan) {
    for (size_t index = network->layer_count; index--;) {
        const ws_layer *layer = &network->layers[index];
        ws_layer_plan *own = &plan->layers[index];
        const bool can_wait = ws_layer_is_convolution(layer) && layer->positions > 1;
        if (layer->kind == WS_LAYER_INPUT || (own->demand && !can_wait)) {
            own->demand = WS_EAGER;
        }
        for (size_t i = 0; i < layer->source_count; i++) {
            ws_layer_plan *source = &plan->layers[layer->sources[i]];
            source->demand = WS_MAX(source->demand, own->demand);
        }
    }
}

static void plan_delay(const ws_network *network, ws_plan *plan, size_t index) {
    const ws_layer *layer = &network->layers[index];
    ws_layer_plan *own = &plan->layers[index];
    for (size_t i = 0; i < layer->source_count; i++) {
        const ws_layer_plan *source = &plan->layers[layer->sources[i]];
        own->delay = WS_MAX(own->delay, source->delay + layer->ahead * layer->dilation);
        own->memory = WS_MAX(own->memory, source->memory + ws_frames_before(layer));
    }
    plan->delay = WS_MAX(plan->delay, own->delay);
    plan->memory = WS_MAX(plan->memory, own->memory);
}

/* Sizes the buffers of a layer's sources, once its own is sized. */
static void plan_sources(const ws_network *network, ws_plan *plan, size_t index) {
    const ws_layer *layer = &network->layers[index];
    const ws_layer_plan *own = &plan->layers[index];
    const size_t oldest = own->delay + (own->demand == WS_LAZY ? own->history : 0);
    for (size_t i = 0; i < layer->source_count; i++) {
        ws_layer_plan *source = &plan->layers[layer->sources[i]];
        source->history = WS_MAX(source->history, oldest + ws_frames_before(layer) - source->delay);
        source->reach = WS_MAX(source->reach, own->reach + ws_frames_before(layer));
    }
}

int ws_plan_make(const ws_network *network, const size_t *outputs, size_t output_count,
                 ws_plan *plan, ws_error *error) {
    *plan = (ws_plan){.layers = calloc(network->layer_count, sizeof *plan->layers)};
    if (!plan->layers) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < output_count; i++) {
        plan->layers[outputs[i]].demand = WS_LAZY;
    }
    plan_demand(network, plan);
    for (size_t index = 0; index < network->layer_count; index++) {
        if (plan->layers[index].demand) {
            plan_delay(network, plan, index);
        }
    }
    for (size_t i = 0; i < output_count; i++) {
        ws_layer_plan *output = &plan->layers[outputs[i]];
        output->history = plan->delay - output->delay;
    }
    for (size_t index = network->layer_count; index--;) {
        if (plan->layers[index].demand) {
            plan_sources(network, plan, index);
        }
    }
    return 0;
}
