#include "support/test.h"

#include "nn/load.h"
#include "nn/pass.h"

#include <math.h>
#include <stdio.h>

constexpr int FRAMES = 40;
constexpr int MAX_PORTS = 8;

/* A built-in network's inputs and PyTorch's outputs, from training/vectors.py. */
typedef struct {
    ws_network *network;
    size_t count, output_count;
    size_t layers[MAX_PORTS], outputs[MAX_PORTS];
    void *stored[MAX_PORTS];
} vectors;

static vectors load(const char *name) {
    char path[512];
    (void)snprintf(path, sizeof path, TEST_SOURCE_DIR "/models/%s.vectors", name);
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "%s is missing", path);
    ws_network *network = nullptr;
    ASSERT_OK(ws_network_load(nullptr, name, &network, &test_error));
    vectors own = {.network = network};
    for (size_t i = 0; i < own.network->layer_count; i++) {
        const ws_layer *layer = &own.network->layers[i];
        if (layer->kind == WS_LAYER_OUTPUT) {
            own.outputs[own.output_count++] = i;
        } else if (layer->kind != WS_LAYER_INPUT) {
            continue;
        }
        size_t size = layer->size * (layer->kind == WS_LAYER_INPUT ? 1 : sizeof(float));
        own.layers[own.count] = i;
        own.stored[own.count] = calloc(FRAMES, size);
        ck_assert_uint_eq(fread(own.stored[own.count++], size, FRAMES, file), FRAMES);
    }
    ck_assert_int_eq(fgetc(file), EOF);
    (void)fclose(file);
    return own;
}

static void unload(vectors *own) {
    for (size_t i = 0; i < own->count; i++) {
        free(own->stored[i]);
    }
    ws_network_free(own->network);
}

static void keep(ws_pass *pass, size_t output, size_t size, ws_pass_span ready, float *result) {
    for (size_t i = ready.first; i < ready.end; i++) {
        memcpy(result + i * size, ws_pass_output(pass, output, i), size * sizeof *result);
    }
}

/* Returns the frames of one output. */
static float *run(const vectors *own, size_t output, size_t block) {
    const size_t size = own->network->layers[output].size;
    float *result = calloc(FRAMES * size, sizeof *result);
    ws_pass *pass = nullptr;
    ASSERT_OK(ws_pass_new(own->network, own->outputs, own->output_count, &pass, &test_error));
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t port = 0; port < own->count; port++) {
            const ws_layer *layer = &own->network->layers[own->layers[port]];
            if (layer->kind == WS_LAYER_INPUT) {
                memcpy(ws_pass_input(pass, own->layers[port], frame),
                       (uint8_t *)own->stored[port] + frame * layer->size, layer->size);
            }
        }
        if ((frame + 1) % block == 0 || frame + 1 == FRAMES) {
            keep(pass, output, size, ws_pass_run(pass, frame + 1), result);
        }
    }
    for (ws_pass_span ready; ws_pass_drain(pass, &ready);) {
        keep(pass, output, size, ready, result);
    }
    ws_pass_free(pass);
    return result;
}

static void check_network(const char *name) {
    vectors own = load(name);
    for (size_t port = 0; port < own.count; port++) {
        const ws_layer *layer = &own.network->layers[own.layers[port]];
        if (layer->kind != WS_LAYER_OUTPUT) {
            continue;
        }
        const float *expected = own.stored[port];
        float *whole = run(&own, own.layers[port], WS_PASS_BLOCK);
        float *pieces = run(&own, own.layers[port], 3);
        ck_assert_mem_eq(whole, pieces, FRAMES * layer->size * sizeof *whole);
        double miss = 0;
        double energy = 0;
        for (size_t i = 0; i < FRAMES * layer->size; i++) {
            miss += pow(whole[i] - expected[i], 2);
            energy += pow(expected[i], 2);
        }
        /* The reference has C's integer arithmetic. Only a softmax may round the other way. */
        const double relative = sqrt(miss / energy);
        ck_assert_msg(relative < 1e-5, "%s's %s is off by %g", name, layer->name, relative);
        free(whole);
        free(pieces);
    }
    unload(&own);
}

START_TEST(every_shipped_network_equals_pytorch_in_any_blocks) {
    check_network("voice");
    check_network("embedding");
    check_network("notes");
}
END_TEST

TEST_SUITE(every_shipped_network_equals_pytorch_in_any_blocks)
