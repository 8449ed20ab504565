/* Only voiced frames count, joined end to end. They wait until the encoder has a window of them,
 * and then enter the embedding network two at a time. */
#include "singer/voiceprint.h"

#include "nn/pass.h"
#include "voice/encoder_input.h"
#include "voice/timbre.h"

#include <math.h>

#include <string.h>

enum {
    SPECTRUM,
    LINE,
    PORTS_PER_FRAME
};
enum {
    STEP_FRAMES = 2,
    TRAITS = STEP_FRAMES * PORTS_PER_FRAME,
    EMBEDDING,
    QUALITY,
    PORT_COUNT,
    CELL_FRAMES = 25
};

typedef struct {
    uint32_t first_frame, end_frame;
} step;

struct ws_embedder {
    ws_voiceprint *print;
    size_t ports[PORT_COUNT];
    ws_pass *pass;
    ws_encoder *encoder;
    ws_timbre_meter timbre_meter;
    ws_encoder_meter encoder_meter;

    size_t waiting_count;
    ws_encoder_frame spectra[WS_ENCODER_BACKLOG];
    ws_timbre timbres[WS_ENCODER_BACKLOG];
    uint32_t indices[WS_ENCODER_BACKLOG];

    size_t step_count; /* that have entered the embedding network */
    uint32_t cell_frames;
    size_t ring_size;
    step *ring; /* the times of the steps that are still in the network */
};

ws_embedding ws_cells_sum(const ws_voice_cell *cells, size_t count) {
    ws_embedding sum = {};
    for (size_t i = 0; i < count; i++) {
        ws_embedding_add(&sum, &cells[i].embedding);
    }
    return sum;
}

[[nodiscard]] static int find_ports(const ws_network *network, size_t *ports, ws_error *error) {
    static const ws_port wanted[PORT_COUNT] = {
        {"spectrum1", WS_LAYER_INPUT, 2 * WS_TIMBRE_BANDS},
        {"line1", WS_LAYER_INPUT, WS_TIMBRE_LINE_SIZE},
        {"spectrum2", WS_LAYER_INPUT, 2 * WS_TIMBRE_BANDS},
        {"line2", WS_LAYER_INPUT, WS_TIMBRE_LINE_SIZE},
        {"traits", WS_LAYER_INPUT, WS_ENCODER_TRAITS},
        {"embedding", WS_LAYER_OUTPUT, WS_EMBEDDING_SIZE},
        {"quality", WS_LAYER_OUTPUT, WS_PRODUCTION},
    };
    return ws_network_ports(network, wanted, PORT_COUNT, ports, error);
}

int ws_embedder_check(const ws_embedder_networks *networks, ws_error *error) {
    size_t ports[PORT_COUNT];
    WS_TRY(find_ports(networks->embedding, ports, error));
    return ws_encoder_check(networks->encoder, error);
}

[[nodiscard]] static int prepare(ws_embedder *embedder, const ws_embedder_networks *networks,
                                 ws_error *error) {
    WS_TRY(find_ports(networks->embedding, embedder->ports, error));
    WS_TRY(
        ws_pass_new(networks->embedding, &embedder->ports[EMBEDDING], 2, &embedder->pass, error));
    WS_TRY(ws_encoder_new(networks->encoder, &embedder->encoder, error));
    WS_TRY(ws_timbre_meter_open(&embedder->timbre_meter, error));
    WS_TRY(ws_encoder_meter_open(&embedder->encoder_meter, error));
    embedder->ring_size = ws_pass_delay(embedder->pass) + WS_PASS_BLOCK + 1;
    embedder->ring = calloc(embedder->ring_size, sizeof *embedder->ring);
    return embedder->ring ? 0 : ws_fail_memory(error);
}

int ws_embedder_new(const ws_embedder_networks *networks, ws_voiceprint *print,
                    ws_embedder **embedder, ws_error *error) {
    ws_embedder *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->print = print;
    made->cell_frames = CELL_FRAMES;

    int status = prepare(made, networks, error);
    if (status) {
        ws_embedder_free(made);
        return status;
    }
    *embedder = made;
    return 0;
}

void ws_embedder_free(ws_embedder *embedder) {
    if (embedder) {
        ws_pass_free(embedder->pass);
        ws_encoder_free(embedder->encoder);
        ws_timbre_meter_close(&embedder->timbre_meter);
        ws_encoder_meter_close(&embedder->encoder_meter);
        free(embedder->ring);
        free(embedder);
    }
}

static bool is_in_cell(const ws_embedder *embedder, const ws_voice_cell *cell, uint32_t frame) {
    return cell->first_frame / embedder->cell_frames == frame / embedder->cell_frames;
}

static void widen_cells(ws_embedder *embedder) {
    ws_voiceprint *print = embedder->print;
    ws_voice_cell *last = print->items;
    embedder->cell_frames *= 2;
    for (const ws_voice_cell *next = last + 1; next < print->items + print->count; next++) {
        if (is_in_cell(embedder, last, next->first_frame)) {
            ws_embedding_add(&last->embedding, &next->embedding);
            last->end_frame = next->end_frame;
        } else {
            *++last = *next;
        }
    }
    print->count = (size_t)(last - print->items) + 1;
}

/* A step counts for less as its band grows louder. */
static void add_step(ws_embedder *embedder, size_t number, ws_embedding *sum) {
    constexpr float STEP_S = (float)(STEP_FRAMES * WS_VOICE_HOP_S);
    const float *qualities = ws_pass_output(embedder->pass, embedder->ports[QUALITY], number);
    const float *values = ws_pass_output(embedder->pass, embedder->ports[EMBEDDING], number);
    const float weight = fminf(fmaxf(qualities[WS_CLARITY], 0), 1);
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        sum->values[i] += weight * values[i];
    }
    sum->voice_s += STEP_S;
    for (size_t i = 0; i < WS_PRODUCTION; i++) {
        sum->quality_s[i] += STEP_S * fminf(fmaxf(qualities[i], 0), 1);
    }
}

[[nodiscard]] static int add_to_cells(ws_embedder *embedder, ws_pass_span ready, ws_error *error) {
    ws_voiceprint *print = embedder->print;
    for (size_t i = ready.first; i < ready.end; i++) {
        const step when = embedder->ring[i % embedder->ring_size];
        while (print->count >= WS_MOST_CELLS) {
            widen_cells(embedder);
        }
        if (!print->count ||
            !is_in_cell(embedder, &print->items[print->count - 1], when.first_frame)) {
            WS_TRY(ws_array_push(print, (ws_voice_cell){.first_frame = when.first_frame}, error));
        }
        add_step(embedder, i, &print->items[print->count - 1].embedding);
        print->items[print->count - 1].end_frame = when.end_frame;
    }
    return 0;
}

[[nodiscard]] static int run_pass(ws_embedder *embedder, ws_error *error) {
    return add_to_cells(embedder, ws_pass_run(embedder->pass, embedder->step_count), error);
}

/* Takes the waiting frame `first`, and the next. */
[[nodiscard]] static int take_step(ws_embedder *embedder, size_t first, const uint8_t *traits,
                                   ws_error *error) {
    const size_t number = embedder->step_count++;
    for (size_t turn = 0; turn < STEP_FRAMES; turn++) {
        const size_t *ports = embedder->ports + turn * PORTS_PER_FRAME;
        const ws_timbre *timbre = &embedder->timbres[first + turn];
        memcpy(ws_pass_input(embedder->pass, ports[SPECTRUM], number), timbre->spectrum,
               sizeof timbre->spectrum);
        memcpy(ws_pass_input(embedder->pass, ports[LINE], number), timbre->line,
               sizeof timbre->line);
    }
    memcpy(ws_pass_input(embedder->pass, embedder->ports[TRAITS], number), traits,
           WS_ENCODER_TRAITS);
    /* The second frame may come after a pause, which is no part of the step's time. */
    const uint32_t *indices = embedder->indices + first;
    embedder->ring[number % embedder->ring_size] =
        (step){indices[0], indices[0] + 1 + (indices[1] == indices[0] + 1)};
    return ws_pass_is_full(embedder->pass, number + 1) ? run_pass(embedder, error) : 0;
}

[[nodiscard]] static int take_window(ws_embedder *embedder, ws_error *error) {
    const size_t count = ws_encoder_next_window(embedder->waiting_count);
    const uint8_t *traits = ws_encoder_run(embedder->encoder, embedder->spectra, count);
    for (size_t first = 0; first < count; first += STEP_FRAMES, traits += WS_ENCODER_TRAITS) {
        WS_TRY(take_step(embedder, first, traits, error));
    }
    const size_t left = embedder->waiting_count -= count;
    memmove(embedder->spectra, embedder->spectra + count, left * sizeof *embedder->spectra);
    memmove(embedder->timbres, embedder->timbres + count, left * sizeof *embedder->timbres);
    memmove(embedder->indices, embedder->indices + count, left * sizeof *embedder->indices);
    return 0;
}

int ws_embedder_take(ws_embedder *embedder, const ws_voice_frame *frame, ws_error *error) {
    if (!ws_frame_is_voiced(frame)) {
        return 0;
    }
    const size_t at = embedder->waiting_count++;
    ws_encoder_measure(&embedder->encoder_meter, frame, &embedder->spectra[at]);
    ws_timbre_measure(&embedder->timbre_meter, frame, &embedder->timbres[at]);
    embedder->indices[at] = (uint32_t)frame->index;
    return embedder->waiting_count == WS_ENCODER_BACKLOG ? take_window(embedder, error) : 0;
}

int ws_embedder_finish(ws_embedder *embedder, ws_error *error) {
    while (embedder->waiting_count >= STEP_FRAMES) {
        WS_TRY(take_window(embedder, error));
    }
    WS_TRY(run_pass(embedder, error));
    for (ws_pass_span ready; ws_pass_drain(embedder->pass, &ready);) {
        WS_TRY(add_to_cells(embedder, ready, error));
    }
    ws_pass_reset(embedder->pass);
    ws_encoder_meter_reset(&embedder->encoder_meter);
    embedder->waiting_count = embedder->step_count = 0;
    embedder->cell_frames = CELL_FRAMES;
    return 0;
}
