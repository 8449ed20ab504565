/* The weight file has an input layer and an output layer for each product, and an array for each
 * place where floats become bytes: a gain for each value, then an offset for each. */
#include "nn/encoder.h"

#include "base/array.h"
#include "kernels/dsp_kernels.h"

#include <math.h>
#include <string.h>

constexpr size_t WIDTH = 512;
constexpr size_t HIDDEN = 2048;

constexpr size_t TAPS = 3;
/* Added to strides that are powers of two, whose rows would share a few lines of the cache. */
constexpr size_t SKEW = 64;
constexpr size_t STRIDE = HIDDEN + SKEW;
static_assert(WS_ENCODER_TRAITS == 2 * WIDTH);

/* In a window whose spectra have a mean power of 1, as logs. */
constexpr float FLOOR = -18.42F;

typedef enum {
    BANDS,
    HALVING,
    HEADS1,
    JOIN1,
    WIDEN1,
    NARROW1,
    HEADS2,
    LAST,
    STAGE_COUNT
} stage;

static const struct {
    const char *name;
    size_t inputs, taps, outputs;
} SHAPES[STAGE_COUNT] = {
    {"bands", WS_ENCODER_BANDS, TAPS, WIDTH},
    {"halving", WIDTH, TAPS, WIDTH},
    {"heads1", WIDTH, 1, 3 * WIDTH},
    {"join1", WIDTH, 1, WIDTH},
    {"widen1", WIDTH, 1, HIDDEN},
    {"narrow1", HIDDEN, 1, WIDTH},
    {"heads2", WIDTH, 1, 3 * WIDTH},
    {"last", WIDTH, 0, 0},
};

typedef struct {
    const ws_weights *weights[STAGE_COUNT];
    const float *gains[STAGE_COUNT];
    const float *positions;
} parts;

struct ws_encoder {
    alignas(64) float stream[WS_ENCODER_WINDOW * WIDTH];
    float attended[WS_ENCODER_WINDOW * WIDTH];
    float products[WS_ENCODER_WINDOW * STRIDE];
    uint8_t bytes[WS_ENCODER_WINDOW * STRIDE];
    uint8_t traits[WS_ENCODER_WINDOW / 2 * WS_ENCODER_TRAITS];
    int32_t sums[2 * WS_ENCODER_WINDOW * WS_TILE_CHANNELS];
    size_t count; /* of frames */
    parts parts;
    const ws_transformer_kernels *kernels;
    const ws_product_kernels *product;
    const ws_dsp_kernels *dsp;
};

[[nodiscard]] static int find_product(const ws_network *network, stage at, parts *found,
                                      ws_error *error) {
    size_t index = 0;
    const ws_port port = {SHAPES[at].name, WS_LAYER_OUTPUT, SHAPES[at].outputs};
    WS_TRY(ws_network_ports(network, &port, 1, &index, error));
    const ws_layer *layer = &network->layers[index];
    found->weights[at] = &layer->weights;
    const bool fits = layer->positions == 1 && layer->taps == 1 && layer->source_count == 1 &&
                      ws_layer_total_depth(network, layer) == SHAPES[at].inputs * SHAPES[at].taps;
    return fits ? 0
                : ws_fail(error, WHOSINGS_ERROR_MODEL,
                          "%s holds another kind of network: its \"%s\" has other inputs",
                          network->label, port.name);
}

[[nodiscard]] static int find_parts(const ws_network *network, parts *found, ws_error *error) {
    for (stage at = 0; at < STAGE_COUNT; at++) {
        WS_TRY(ws_network_array(network, SHAPES[at].name, 2 * SHAPES[at].inputs, &found->gains[at],
                                error));
        WS_TRY(at == LAST ? 0 : find_product(network, at, found, error));
    }
    return ws_network_array(network, "positions", WS_ENCODER_WINDOW * WIDTH, &found->positions,
                            error);
}

int ws_encoder_check(const ws_network *network, ws_error *error) {
    return find_parts(network, &(parts){}, error);
}

int ws_encoder_new(const ws_network *network, ws_encoder **encoder, ws_error *error) {
    parts found = {};
    WS_TRY(find_parts(network, &found, error));
    ws_encoder *made = *encoder = ws_aligned_calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->parts = found;
    made->kernels = ws_transformer_kernels_for(ws_isa_best());
    made->product = ws_product_kernels_for(ws_isa_best());
    made->dsp = ws_dsp_kernels_for(ws_isa_best());
    return 0;
}

void ws_encoder_free(ws_encoder *encoder) {
    free(encoder);
}

static void quantise(const ws_encoder *own, stage at, const float *row, uint8_t *bytes) {
    const float *gains = own->parts.gains[at];
    own->kernels->quantise(row, gains, gains + SHAPES[at].inputs, SHAPES[at].inputs, bytes);
}

/* Fills `products`. The rows that round the count up are computed, and never read. */
static void multiply(ws_encoder *own, stage at, ws_term term, size_t rows, size_t stride) {
    own->product->multiply(
        &(ws_product){.terms = &term,
                      .row_count = (rows + WS_TILE_ROWS - 1) & -(size_t)WS_TILE_ROWS,
                      .weights = *own->parts.weights[at],
                      .floats = own->products,
                      .stride = stride,
                      .sums = own->sums});
}

static void add_to_stream(ws_encoder *own, const float *rows, size_t stride) {
    for (size_t i = 0; i < own->count; i++) {
        own->dsp->add_scaled(rows + i * stride, 1, WIDTH, own->stream + i * WIDTH);
    }
}

/* Whisper's inputs, between two rows of zeros. */
static void take_bands(ws_encoder *own, const ws_encoder_frame *frames) {
    float power = 0;
    for (size_t i = 0; i < 2 * own->count; i++) {
        for (size_t band = 0; band < WS_ENCODER_BANDS; band++) {
            power += expf(frames[i / 2].bands[i % 2][band]);
        }
    }
    const float level = logf(power / (float)(2 * own->count));
    for (size_t i = 0; i < 2 * own->count + 2; i++) {
        float row[WS_ENCODER_BANDS] = {};
        for (size_t band = 0; i > 0 && i <= 2 * own->count && band < WS_ENCODER_BANDS; band++) {
            const float relative = frames[(i - 1) / 2].bands[(i - 1) % 2][band] - level;
            row[band] = (relative > FLOOR ? relative : FLOOR) * (float)M_LOG10E / 4 + 1.25F;
        }
        quantise(own, BANDS, row, own->bytes + i * WS_ENCODER_BANDS);
    }
}

/* A product whose rows overlap is a convolution. */
static void convolve(ws_encoder *own) {
    multiply(own, BANDS, (ws_term){own->bytes, WS_ENCODER_BANDS}, 2 * own->count, STRIDE / 2);
    for (size_t i = 0; i < 2 * own->count; i++) {
        float *row = own->products + i * STRIDE / 2;
        own->kernels->gelu(row, WIDTH);
        quantise(own, HALVING, row, own->bytes + i / 2 * STRIDE + (1 + i % 2) * WIDTH);
    }
    quantise(own, HALVING, (const float[WIDTH]){}, own->bytes);
    for (size_t i = 1; i < own->count; i++) {
        memcpy(own->bytes + i * STRIDE, own->bytes + (i - 1) * STRIDE + 2 * WIDTH, WIDTH);
    }
    multiply(own, HALVING, (ws_term){own->bytes, STRIDE}, own->count, STRIDE);
    for (size_t i = 0; i < own->count; i++) {
        own->kernels->gelu(own->products + i * STRIDE, WIDTH);
    }
    memcpy(own->stream, own->parts.positions, own->count * WIDTH * sizeof(float));
    add_to_stream(own, own->products, STRIDE);
}

static void read_stream(ws_encoder *own, stage at) {
    for (size_t i = 0; i < own->count; i++) {
        float row[WIDTH];
        own->kernels->normalise(own->stream + i * WIDTH, WIDTH, row);
        quantise(own, at, row, own->bytes + i * STRIDE);
    }
    multiply(own, at, (ws_term){own->bytes, STRIDE}, own->count, STRIDE);
}

/* The mean of each two frames' bytes. */
static void keep_traits(ws_encoder *own, size_t first) {
    for (size_t pair = 0; pair < own->count / 2; pair++) {
        const uint8_t *restrict bytes = own->bytes + 2 * pair * STRIDE;
        uint8_t *restrict traits = own->traits + pair * WS_ENCODER_TRAITS + first;
        for (size_t i = 0; i < WIDTH; i++) {
            traits[i] = (uint8_t)((bytes[i] + bytes[STRIDE + i] + 1) / 2);
        }
    }
}

static void write_stream(ws_encoder *own, stage at) {
    multiply(own, at, (ws_term){own->bytes, STRIDE}, own->count, STRIDE);
    add_to_stream(own, own->products, STRIDE);
}

/* Leaves the bytes that `next` takes. */
static void attend(ws_encoder *own, stage heads, stage next) {
    read_stream(own, heads);
    for (size_t at = 0; at < WIDTH; at += WS_HEAD_SIZE) {
        const float *queries = own->products + at;
        own->kernels->attend(&(ws_attention){queries, queries + WIDTH, queries + 2 * WIDTH, STRIDE,
                                             own->count, own->attended + at, WIDTH});
    }
    for (size_t i = 0; i < own->count; i++) {
        quantise(own, next, own->attended + i * WIDTH, own->bytes + i * STRIDE);
    }
}

static void feed_forward(ws_encoder *own) {
    read_stream(own, WIDEN1);
    for (size_t i = 0; i < own->count; i++) {
        own->kernels->gelu(own->products + i * STRIDE, HIDDEN);
        quantise(own, NARROW1, own->products + i * STRIDE, own->bytes + i * STRIDE);
    }
    write_stream(own, NARROW1);
}

const uint8_t *ws_encoder_run(ws_encoder *encoder, const ws_encoder_frame *frames, size_t count) {
    encoder->count = count;
    take_bands(encoder, frames);
    convolve(encoder);

    attend(encoder, HEADS1, JOIN1);
    keep_traits(encoder, 0);
    write_stream(encoder, JOIN1);
    feed_forward(encoder);
    attend(encoder, HEADS2, LAST);
    keep_traits(encoder, WIDTH);
    return encoder->traits;
}
