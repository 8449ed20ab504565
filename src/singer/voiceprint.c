/* Only voiced frames enter the network, joined end to end and two at a time. */
#include "singer/voiceprint.h"

#include "nn/pass.h"
#include "voice/timbre.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

enum {
    SPECTRUM,
    LINE,
    PORTS_PER_FRAME
};
enum {
    STEP_FRAMES = 2,
    EMBEDDING = STEP_FRAMES * PORTS_PER_FRAME,
    CLARITY,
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
    ws_timbre_meter meter;

    size_t frame_count; /* voiced frames taken */
    uint32_t cell_frames;
    size_t ring_size;
    step *ring; /* the times of the steps that are still in the network */
};

void ws_embedding_add_scaled(ws_embedding *sum, const ws_embedding *part, float gain) {
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        sum->values[i] += gain * part->values[i];
    }
    sum->voice_s += gain * part->voice_s;
    sum->clear_s += gain * part->clear_s;
}

void ws_embedding_add(ws_embedding *sum, const ws_embedding *part) {
    ws_embedding_add_scaled(sum, part, 1);
}

double ws_embedding_clarity(const ws_embedding *embedding) {
    return embedding->voice_s > 0 ? fminf(fmaxf(embedding->clear_s / embedding->voice_s, 0), 1) : 0;
}

/* Summed in lanes, which the compiler may not do unasked. */
static float energy_of(const float *values) {
    float lanes[16] = {};
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i += countof(lanes)) {
        for (size_t lane = 0; lane < countof(lanes); lane++) {
            lanes[lane] += values[i + lane] * values[i + lane];
        }
    }
    float energy = 0;
    for (size_t lane = 0; lane < countof(lanes); lane++) {
        energy += lanes[lane];
    }
    return energy;
}

ws_embedding ws_embedding_resized(const ws_embedding *embedding, float length) {
    const float energy = energy_of(embedding->values);
    const float gain = energy > 0 ? length / sqrtf(energy) : 0;
    ws_embedding resized = *embedding;
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        resized.values[i] *= gain;
    }
    return resized;
}

ws_embedding ws_embedding_unit(const ws_embedding *embedding) {
    return ws_embedding_resized(embedding, 1);
}

ws_embedding ws_cells_sum(const ws_voice_cell *cells, size_t count) {
    ws_embedding sum = {};
    for (size_t i = 0; i < count; i++) {
        ws_embedding_add(&sum, &cells[i].embedding);
    }
    return sum;
}

void ws_singer_add(ws_embedding *singer, const ws_embedding *recording) {
    /* Past this much voice, more of one recording says little more about its singer. */
    constexpr float AMPLE_RECORDING_S = 20;
    const float weight = recording->voice_s / (recording->voice_s + AMPLE_RECORDING_S);
    const ws_embedding part = ws_embedding_resized(recording, weight);
    ws_embedding_add(singer, &part);
}

[[nodiscard]] static int find_ports(const ws_network *network, size_t *ports, ws_error *error) {
    static const ws_port wanted[PORT_COUNT] = {
        {"spectrum1", WS_LAYER_INPUT, 2 * WS_TIMBRE_BANDS},
        {"line1", WS_LAYER_INPUT, WS_TIMBRE_LINE_SIZE},
        {"spectrum2", WS_LAYER_INPUT, 2 * WS_TIMBRE_BANDS},
        {"line2", WS_LAYER_INPUT, WS_TIMBRE_LINE_SIZE},
        {"embedding", WS_LAYER_OUTPUT, WS_EMBEDDING_SIZE},
        {"clarity", WS_LAYER_OUTPUT, 1},
    };
    return ws_network_ports(network, wanted, PORT_COUNT, ports, error);
}

int ws_embedder_check(const ws_network *network, ws_error *error) {
    size_t ports[PORT_COUNT];
    return find_ports(network, ports, error);
}

[[nodiscard]] static int prepare(ws_embedder *embedder, const ws_network *network,
                                 ws_error *error) {
    WS_TRY(find_ports(network, embedder->ports, error));
    WS_TRY(ws_pass_new(network, &embedder->ports[EMBEDDING], 2, &embedder->pass, error));
    WS_TRY(ws_timbre_meter_open(&embedder->meter, error));
    embedder->ring_size = ws_pass_delay(embedder->pass) + WS_PASS_BLOCK + 1;
    embedder->ring = calloc(embedder->ring_size, sizeof *embedder->ring);
    return embedder->ring ? 0 : ws_fail_memory(error);
}

int ws_embedder_new(const ws_network *network, ws_voiceprint *print, ws_embedder **embedder,
                    ws_error *error) {
    ws_embedder *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->print = print;
    made->cell_frames = CELL_FRAMES;

    int status = prepare(made, network, error);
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
        ws_timbre_meter_close(&embedder->meter);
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
        ws_embedding part = {.voice_s = STEP_FRAMES * WS_VOICE_HOP_S};
        memcpy(part.values, ws_pass_output(embedder->pass, embedder->ports[EMBEDDING], i),
               sizeof part.values);
        const float *clarity = ws_pass_output(embedder->pass, embedder->ports[CLARITY], i);
        part.clear_s = part.voice_s * *clarity;
        ws_embedding_add(&print->items[print->count - 1].embedding, &part);
        print->items[print->count - 1].end_frame = when.end_frame;
    }
    return 0;
}

[[nodiscard]] static int run_waiting(ws_embedder *embedder, ws_error *error) {
    const size_t step_count = embedder->frame_count / STEP_FRAMES;
    return add_to_cells(embedder, ws_pass_run(embedder->pass, step_count), error);
}

int ws_embedder_take(ws_embedder *embedder, const ws_voice_frame *frame, ws_error *error) {
    if (!ws_frame_is_voiced(frame)) {
        return 0;
    }
    const size_t turn = embedder->frame_count % STEP_FRAMES;
    const size_t number = embedder->frame_count++ / STEP_FRAMES;
    const size_t *ports = embedder->ports + turn * PORTS_PER_FRAME;
    ws_timbre timbre;
    ws_timbre_measure(&embedder->meter, frame, &timbre);
    memcpy(ws_pass_input(embedder->pass, ports[SPECTRUM], number), timbre.spectrum,
           sizeof timbre.spectrum);
    memcpy(ws_pass_input(embedder->pass, ports[LINE], number), timbre.line, sizeof timbre.line);
    step *when = &embedder->ring[number % embedder->ring_size];
    if (turn == 0) {
        *when = (step){(uint32_t)frame->index, (uint32_t)frame->index + 1};
        return 0;
    }
    /* A step's second frame may come after a pause, which is no part of its time. */
    when->end_frame += when->end_frame == frame->index;
    return ws_pass_is_full(embedder->pass, number + 1) ? run_waiting(embedder, error) : 0;
}

int ws_embedder_finish(ws_embedder *embedder, ws_error *error) {
    WS_TRY(run_waiting(embedder, error));
    for (ws_pass_span ready; ws_pass_drain(embedder->pass, &ready);) {
        WS_TRY(add_to_cells(embedder, ready, error));
    }
    ws_pass_reset(embedder->pass);
    embedder->frame_count = 0;
    embedder->cell_frames = CELL_FRAMES;
    return 0;
}
