/* A weight file gives an error that names it, or a network that runs within its buffers and gives
 * finite values. The checksum is mended first, or it would turn every change away. */
#include "fuzz/target.h"
#include "nn/parse.h"
#include "nn/pass.h"

#include <libavutil/crc.h>
#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdcountof.h>
#include <string.h>

constexpr int CHECKSUM_AT = 16;
constexpr int BODY_AT = 20;
constexpr int CHANNELS = 16;
constexpr int FRAME_COUNT = 3;

static void put_number(ws_bytes *bytes, size_t number) {
    uint8_t packed[4];
    AV_WL32(packed, number);
    fuzz_put(bytes, packed, sizeof packed);
}

/* `depth` is of its one source, the layer before, at each position. */
static void put_layer(ws_random *random, ws_bytes *bytes, size_t index, ws_layer layer,
                      size_t depth) {
    const bool is_convolution = ws_layer_is_convolution(&layer);
    const size_t taps = is_convolution ? 1 + ws_random_below(random, 2) : 1;
    const size_t width = layer.kind == WS_LAYER_HIDDEN && layer.positions > 1 ? 3 : 1;
    const size_t fields[] = {layer.kind,
                             layer.positions,
                             layer.channels,
                             width,
                             taps,
                             1 + ws_random_below(random, 3),
                             ws_random_below(random, taps),
                             index > 0,
                             index - 1};
    fuzz_put(bytes, layer.name, WS_NETWORK_NAME_SIZE);
    for (size_t i = 0; i < countof(fields) - (index == 0); i++) {
        put_number(bytes, fields[i]);
    }
    for (size_t i = 0; is_convolution && i < 2 * layer.channels; i++) {
        put_number(bytes, av_float2int(0.01F));
    }
    for (size_t i = 0; is_convolution && i < layer.channels * depth * width * taps; i++) {
        fuzz_put(bytes, &(int8_t){(int8_t)(ws_random_below(random, 7) - 3)}, 1);
    }
}

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    const size_t positions = ws_random_below(random, 2) ? 4 : 1;
    const ws_layer layers[] = {{"in", WS_LAYER_INPUT, positions, .channels = 8},
                               {"hidden", WS_LAYER_HIDDEN, positions, .channels = CHANNELS},
                               {"residual", WS_LAYER_RESIDUAL, positions, .channels = CHANNELS},
                               {"maximum", WS_LAYER_MAXIMUM, positions, .channels = CHANNELS},
                               {"out", WS_LAYER_OUTPUT, 1, .channels = CHANNELS},
                               {"softmax", WS_LAYER_SOFTMAX, 1, .channels = CHANNELS}};
    const size_t layer_count = 1 + ws_random_below(random, countof(layers));
    fuzz_put(bytes, "whosings weights....", BODY_AT);
    put_number(bytes, 1);
    put_number(bytes, layer_count);
    put_number(bytes, 1);
    for (size_t i = 0; i < layer_count; i++) {
        put_layer(random, bytes, i, layers[i], i ? layers[i - 1].channels : 0);
    }
    fuzz_put(bytes, "one number......", WS_NETWORK_NAME_SIZE);
    put_number(bytes, 1);
    put_number(bytes, av_float2int(1));
}

static void check_ready(ws_pass *pass, const ws_layer *layer, size_t index, ws_pass_span ready) {
    for (size_t frame = ready.first; layer->kind == WS_LAYER_OUTPUT && frame < ready.end; frame++) {
        const float *values = ws_pass_output(pass, index, frame);
        REQUIRE(isfinite(values[0]) && isfinite(values[layer->size - 1]));
    }
}

static void run_last_layer(const ws_network *network) {
    const size_t last = network->layer_count - 1;
    ws_pass *pass;
    REQUIRE(!ws_pass_new(network, &last, 1, &pass, nullptr));
    for (size_t i = 0; i < FRAME_COUNT * network->layer_count; i++) {
        const ws_layer *layer = &network->layers[i / FRAME_COUNT];
        if (layer->kind == WS_LAYER_INPUT) {
            memset(ws_pass_input(pass, i / FRAME_COUNT, i % FRAME_COUNT), 127, layer->size);
        }
    }
    ws_pass_span ready = ws_pass_run(pass, FRAME_COUNT);
    do {
        check_ready(pass, &network->layers[last], last, ready);
    } while (ws_pass_drain(pass, &ready));
    REQUIRE(ready.end == FRAME_COUNT);
    ws_pass_free(pass);
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    uint8_t *sealed = malloc(WS_MAX(size, 1));
    REQUIRE(sealed);
    memcpy(sealed, bytes, size);
    if (size >= BODY_AT) {
        AV_WL32(sealed + CHECKSUM_AT, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX,
                                              bytes + BODY_AT, size - BODY_AT));
    }
    ws_error error;
    ws_network *network = nullptr;
    const int status = ws_network_parse(sealed, size, "x.weights", &network, &error);
    free(sealed);
    if (status) {
        REQUIRE(status == WHOSINGS_ERROR_MODEL && strstr(error.message, "x.weights"));
    } else {
        run_last_layer(network);
    }
    ws_network_free(network);
    return !status;
}
