#include "nn/network.h"

#include <stdlib.h>
#include <string.h>

void ws_network_free(ws_network *network) {
    if (!network) {
        return;
    }
    for (size_t i = 0; i < network->layer_count; i++) {
        const ws_weights *weights = &network->layers[i].weights;
        free(weights->blocks);
        free(weights->offsets);
        free(weights->stretches);
        free(weights->biases);
        free(weights->scales);
    }
    for (size_t i = 0; i < network->array_count; i++) {
        free(network->arrays[i].values);
    }
    free(network->layers);
    free(network->arrays);
    free(network->label);
    free(network);
}

[[nodiscard]] static int mismatch(const ws_network *network, const char *name, size_t size,
                                  ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_MODEL,
                   "%s holds another kind of network: it has no \"%s\" of %zu values",
                   network->label, name, size);
}

static bool is_port(const ws_layer *layer, const ws_port *port) {
    return strcmp(layer->name, port->name) == 0 && layer->kind == port->kind &&
           layer->size == port->size;
}

int ws_network_ports(const ws_network *network, const ws_port *ports, size_t count, size_t *layers,
                     ws_error *error) {
    for (size_t port = 0; port < count; port++) {
        size_t i = 0;
        while (i < network->layer_count && !is_port(&network->layers[i], &ports[port])) {
            i++;
        }
        if (i == network->layer_count) {
            return mismatch(network, ports[port].name, ports[port].size, error);
        }
        layers[port] = i;
    }
    return 0;
}

int ws_network_array(const ws_network *network, const char *name, size_t count,
                     const float **values, ws_error *error) {
    for (size_t i = 0; i < network->array_count; i++) {
        if (strcmp(network->arrays[i].name, name) == 0 && network->arrays[i].count == count) {
            *values = network->arrays[i].values;
            return 0;
        }
    }
    return mismatch(network, name, count, error);
}
