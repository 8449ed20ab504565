#include "nn/parse.h"

#include "base/array.h"
#include "nn/pack.h"

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

static const char MAGIC[] = "whosings weights";
/* What one step of a hidden value stands for. */
constexpr float VALUE_STEP = 8.0F / WS_VALUE_LIMIT;
constexpr float BIAS_LIMIT = 1 << 24;

constexpr int VERSION = 1;
constexpr int MAX_LAYERS = 128;
constexpr int MAX_ARRAYS = 16;
constexpr int MAX_SIZE = 8192; /* with the taps, this keeps every sum within 31 bits */
constexpr int MAX_DEPTH = 65536;
constexpr int MAX_DILATION = 32;
constexpr int MAX_WIDTH = 7;

typedef struct {
    const unsigned char *next;
    size_t left;
    bool sound; /* false once anything read was missing or out of range */
} cursor;

static const unsigned char *take(cursor *at, size_t size) {
    at->sound = at->sound && size <= at->left;
    if (!at->sound) {
        return nullptr;
    }
    at->next += size;
    at->left -= size;
    return at->next - size;
}

static size_t take_number(cursor *at, size_t least, size_t most) {
    const unsigned char *bytes = take(at, sizeof(uint32_t));
    size_t number = bytes ? AV_RL32(bytes) : least;
    at->sound = at->sound && number >= least && number <= most;
    return at->sound ? number : least;
}

static float take_float(cursor *at) {
    float value = av_int2float((uint32_t)take_number(at, 0, UINT32_MAX));
    at->sound = at->sound && fabsf(value) < 1e9F;
    return at->sound ? value : 0;
}

static void take_name(cursor *at, char *name) {
    const unsigned char *bytes = take(at, WS_NETWORK_NAME_SIZE);
    if (bytes) {
        memcpy(name, bytes, WS_NETWORK_NAME_SIZE);
    }
}

static bool convolution_fits(const ws_network *network, const ws_layer *layer) {
    for (size_t i = 0; i < layer->source_count; i++) {
        const ws_layer *source = &network->layers[layer->sources[i]];
        if (source->kind == WS_LAYER_OUTPUT || source->size % (layer->positions * WS_BLOCK_DEPTH)) {
            return false;
        }
    }
    bool rows_fit = layer->positions == 1
                        ? layer->width == 1
                        : layer->positions % WS_TILE_ROWS == 0 && layer->width % 2;
    return rows_fit && ws_layer_total_depth(network, layer) <= MAX_DEPTH &&
           (layer->kind == WS_LAYER_OUTPUT || layer->channels % WS_TILE_CHANNELS == 0) &&
           (layer->kind != WS_LAYER_RESIDUAL ||
            network->layers[layer->sources[0]].size == layer->size);
}

static bool layer_fits(const ws_network *network, const ws_layer *layer) {
    if (layer->size > MAX_SIZE || (layer->kind == WS_LAYER_INPUT) != (layer->source_count == 0)) {
        return false;
    }
    if (ws_layer_is_convolution(layer)) {
        return convolution_fits(network, layer);
    }
    if (layer->taps != 1 || layer->width != 1 || layer->size % WS_BLOCK_DEPTH) {
        return false;
    }
    const ws_layer *source = &network->layers[layer->sources[0]];
    return layer->kind == WS_LAYER_INPUT ||
           (source->size == layer->positions * layer->channels &&
            layer->size % WS_TILE_CHANNELS == 0 &&
            (source->kind == WS_LAYER_OUTPUT) == (layer->kind == WS_LAYER_SOFTMAX));
}

static void take_shape(cursor *at, const ws_network *network, size_t index, ws_layer *layer) {
    take_name(at, layer->name);
    layer->kind = (ws_layer_kind)take_number(at, 0, WS_LAYER_KIND_COUNT - 1);
    layer->positions = take_number(at, 1, MAX_SIZE);
    layer->channels = take_number(at, 1, MAX_SIZE);
    layer->width = take_number(at, 1, MAX_WIDTH);
    layer->taps = take_number(at, 1, WS_LAYER_MAX_TAPS);
    layer->dilation = take_number(at, 1, MAX_DILATION);
    layer->ahead = take_number(at, 0, layer->taps - 1);
    layer->source_count = take_number(at, 0, index ? WS_LAYER_MAX_SOURCES : 0);
    for (size_t i = 0; i < layer->source_count; i++) {
        layer->sources[i] = take_number(at, 0, index - 1);
    }
    layer->size = layer->channels * (layer->kind == WS_LAYER_MAXIMUM ? 1 : layer->positions);
    layer->weights.channel_count =
        (layer->channels + WS_TILE_CHANNELS - 1) & -(size_t)WS_TILE_CHANNELS;
    at->sound = at->sound && layer_fits(network, layer);
}

static void take_scales_and_biases(cursor *at, ws_layer *layer) {
    float *scales = layer->weights.scales;
    for (size_t c = 0; c < layer->channels; c++) {
        scales[c] = take_float(at);
    }
    for (size_t c = 0; c < layer->channels && at->sound; c++) {
        float steps = take_float(at) / scales[c];
        at->sound = at->sound && fabsf(steps) < BIAS_LIMIT;
        layer->weights.biases[c] = at->sound ? (int32_t)lrintf(steps) : 0;
        scales[c] /= layer->kind == WS_LAYER_OUTPUT ? 1 : VALUE_STEP;
    }
}

static bool within_limit(const int8_t *weights, size_t count) {
    uint8_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = WS_MAX(widest, (uint8_t)(weights[i] + WS_WEIGHT_LIMIT));
    }
    return widest <= 2 * WS_WEIGHT_LIMIT;
}

[[nodiscard]] static int take_convolution(cursor *at, ws_network *network, ws_layer *layer,
                                          const int8_t **matrices, ws_error *error) {
    ws_weights *weights = &layer->weights;
    weights->biases = calloc(weights->channel_count, sizeof *weights->biases);
    weights->scales = calloc(weights->channel_count, sizeof *weights->scales);
    if (!weights->biases || !weights->scales) {
        return ws_fail_memory(error);
    }
    take_scales_and_biases(at, layer);
    const size_t count = layer->channels * ws_layer_total_depth(network, layer);
    *matrices = (const int8_t *)take(at, count);
    at->sound = at->sound && within_limit(*matrices, count);
    for (size_t i = 0; i < layer->source_count; i++) {
        ws_layer *source = &network->layers[layer->sources[i]];
        source->gap = WS_MAX(source->gap, layer->width / 2 * ws_layer_depth(network, layer, i));
    }
    return 0;
}

[[nodiscard]] static int take_array(cursor *at, ws_named_floats *array, ws_error *error) {
    take_name(at, array->name);
    array->count = take_number(at, 1, at->left / sizeof(float));
    array->values = calloc(array->count, sizeof(float));
    if (!array->values) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < array->count; i++) {
        array->values[i] = take_float(at);
    }
    return 0;
}

[[nodiscard]] static int take_body(cursor *at, ws_network *network, ws_error *error) {
    const size_t layer_count = take_number(at, 1, MAX_LAYERS);
    const size_t array_count = take_number(at, 0, MAX_ARRAYS);
    network->layers = calloc(layer_count, sizeof *network->layers);
    network->arrays = calloc(array_count + 1, sizeof *network->arrays);
    if (!network->layers || !network->arrays) {
        return ws_fail_memory(error);
    }
    network->layer_count = layer_count;
    network->array_count = array_count;
    const int8_t *matrices[MAX_LAYERS] = {};
    for (size_t i = 0; i < layer_count && at->sound; i++) {
        take_shape(at, network, i, &network->layers[i]);
        if (at->sound && ws_layer_is_convolution(&network->layers[i])) {
            WS_TRY(take_convolution(at, network, &network->layers[i], &matrices[i], error));
        }
    }
    for (size_t i = 0; i < array_count && at->sound; i++) {
        WS_TRY(take_array(at, &network->arrays[i], error));
    }
    if (!at->sound || at->left) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is damaged: its layers do not fit together",
                       network->label);
    }
    for (size_t i = 0; i < layer_count; i++) {
        if (matrices[i]) {
            WS_TRY(ws_pack_weights(network, matrices[i], &network->layers[i], error));
        }
    }
    return 0;
}

[[nodiscard]] static int take_header(cursor *at, const char *label, ws_error *error) {
    const unsigned char *magic = take(at, sizeof MAGIC - 1);
    if (!magic || memcmp(magic, MAGIC, sizeof MAGIC - 1) != 0) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is not a whosings weight file", label);
    }
    size_t checksum = take_number(at, 0, UINT32_MAX);
    const bool is_whole = checksum == crc32_z(0, at->next, at->left);
    size_t version = take_number(at, 0, UINT32_MAX);
    if (!at->sound || !is_whole) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "%s is damaged or cut short", label);
    }
    if (version != VERSION) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "%s is in weight format %zu, and this version reads format %d", label,
                       version, VERSION);
    }
    return 0;
}

int ws_network_parse(const void *bytes, size_t size, const char *label, ws_network **network,
                     ws_error *error) {
    cursor at = {bytes, size, true};
    WS_TRY(take_header(&at, label, error));
    ws_network *parsed = calloc(1, sizeof *parsed);
    if (!parsed) {
        return ws_fail_memory(error);
    }
    parsed->label = strdup(label);
    int status = parsed->label ? take_body(&at, parsed, error) : ws_fail_memory(error);
    if (!status) {
        status = ws_hash_bytes(bytes, size, &parsed->id, error);
    }
    if (status) {
        ws_network_free(parsed);
        return status;
    }
    *network = parsed;
    return 0;
}
