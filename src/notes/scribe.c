#include "notes/scribe.h"

#include "nn/pass.h"
#include "notes/cluster.h"
#include "notes/cues.h"
#include "notes/edges.h"
#include "notes/segment.h"
#include "notes/solo.h"
#include "voice/presence.h"

#include <math.h>
#include <string.h>

/* The bins from 110 Hz to 2 kHz make the chroma. */
constexpr int FIRST_CHROMA_BIN = 7;
constexpr int END_CHROMA_BIN = 128;

enum {
    SPECTRUM,
    LINE,
    COURSE,
    EDGES,
    PORT_COUNT
};
static const ws_port PORTS[PORT_COUNT] = {
    {"spectrum", WS_LAYER_INPUT, 2 * WS_TIMBRE_BANDS},
    {"line", WS_LAYER_INPUT, WS_TIMBRE_LINE_SIZE},
    {"course", WS_LAYER_INPUT, WS_CUE_COUNT},
    {"edges", WS_LAYER_OUTPUT, 2},
};

struct ws_scribe {
    ws_cue_meter meter;
    ws_presence presence;
    ws_pass *pass;
    size_t layers[PORT_COUNT];
    ws_floats midi;
    ws_solo solo;
    WS_ARRAY(ws_edge) edges;
    bool keeps_chroma;
    ws_floats chroma;
};

[[nodiscard]] static int open_scribe(ws_scribe *scribe, const ws_network *network,
                                     ws_error *error) {
    WS_TRY(ws_network_ports(network, PORTS, PORT_COUNT, scribe->layers, error));
    WS_TRY(ws_pass_new(network, &scribe->layers[EDGES], 1, &scribe->pass, error));
    return ws_timbre_meter_open(&scribe->meter.timbre, error);
}

int ws_scribe_new(const ws_transcriber *transcriber, ws_scribe **scribe, ws_error *error) {
    *scribe = calloc(1, sizeof **scribe);
    if (!*scribe) {
        return ws_fail_memory(error);
    }
    (*scribe)->keeps_chroma = transcriber->keeps_chroma;
    return open_scribe(*scribe, transcriber->notes, error);
}

void ws_scribe_free(ws_scribe *scribe) {
    if (scribe) {
        ws_timbre_meter_close(&scribe->meter.timbre);
        ws_pass_free(scribe->pass);
        ws_solo_free(&scribe->solo);
        free(scribe->midi.items);
        free(scribe->edges.items);
        free(scribe->chroma.items);
        free(scribe);
    }
}

[[nodiscard]] static int keep_edges(ws_scribe *scribe, ws_pass_span ready, ws_error *error) {
    for (size_t i = ready.first; i < ready.end; i++) {
        const float *logits = ws_pass_output(scribe->pass, scribe->layers[EDGES], i);
        const ws_edge edge = {1 / (1 + expf(-logits[0])), 1 / (1 + expf(-logits[1]))};
        WS_TRY(ws_array_push(&scribe->edges, edge, error));
    }
    return 0;
}

[[nodiscard]] static int run_block(ws_scribe *scribe, ws_error *error) {
    return keep_edges(scribe, ws_pass_run(scribe->pass, scribe->midi.count), error);
}

/* Each peak of the separated voice adds its magnitude to its pitch class. */
[[nodiscard]] static int add_chroma(ws_floats *chroma, const ws_voice_frame *frame,
                                    ws_error *error) {
    float magnitudes[END_CHROMA_BIN + 1];
    float classes[WS_CHROMA_COUNT] = {};
    float strongest = 0;
    for (size_t bin = 0; bin <= END_CHROMA_BIN; bin++) {
        magnitudes[bin] =
            frame->mask[bin] * hypotf(frame->spectrum[bin].re, frame->spectrum[bin].im);
    }
    for (size_t bin = FIRST_CHROMA_BIN; bin < END_CHROMA_BIN; bin++) {
        const float *at = magnitudes + bin;
        if (at[0] > at[-1] && at[0] >= at[1]) {
            const float peak = (float)bin + ws_hann_peak_shift(at[-1], at[0], at[1]);
            const long midi = lrintf(ws_hz_to_midi(peak * WS_VOICE_BIN_HZ));
            classes[midi % WS_CHROMA_COUNT] += at[0];
            strongest = fmaxf(strongest, classes[midi % WS_CHROMA_COUNT]);
        }
    }
    for (size_t k = 0; strongest > 0 && k < WS_CHROMA_COUNT; k++) {
        classes[k] /= strongest;
    }
    return ws_array_append(chroma, classes, WS_CHROMA_COUNT, error);
}

int ws_scribe_take(ws_scribe *scribe, const ws_voice_frame *frame, ws_error *error) {
    ws_cues cues;
    ws_presence_add(&scribe->presence, frame);
    ws_cues_measure(&scribe->meter, frame, &cues);
    memcpy(ws_pass_input(scribe->pass, scribe->layers[SPECTRUM], frame->index),
           cues.timbre.spectrum, sizeof cues.timbre.spectrum);
    memcpy(ws_pass_input(scribe->pass, scribe->layers[LINE], frame->index), cues.timbre.line,
           sizeof cues.timbre.line);
    memcpy(ws_pass_input(scribe->pass, scribe->layers[COURSE], frame->index), cues.course,
           sizeof cues.course);
    const float midi = ws_frame_is_voiced(frame) ? ws_hz_to_midi(frame->pitch_hz) : 0;
    WS_TRY(ws_array_push(&scribe->midi, midi, error));
    WS_TRY(ws_solo_add(&scribe->solo, frame->spectrum, error));
    WS_TRY(scribe->keeps_chroma ? add_chroma(&scribe->chroma, frame, error) : 0);
    return ws_pass_is_full(scribe->pass, scribe->midi.count) ? run_block(scribe, error) : 0;
}

[[nodiscard]] static int find_notes(const ws_scribe *scribe, ws_transcription *result,
                                    ws_error *error) {
    const bool has_voice = ws_presence_voice_s(&scribe->presence) > 0;
    const ws_solo_kind kind = ws_solo_revise(&scribe->solo, result->pitch.midi);
    if (kind != WS_SOLO_TONE) {
        return has_voice || kind == WS_SOLO_VOICE
                   ? ws_notes_from_edges(&result->pitch, scribe->edges.items, &result->notes, error)
                   : 0;
    }
    WS_TRY(ws_segment_pitch(&result->pitch, &result->notes, error));
    /* A tone that never starts, changes or stops is a test signal or a machine. */
    const ws_note *first = result->notes.items;
    const double length_s = (double)result->pitch.frame_count * WS_PITCH_HOP_S;
    if (!has_voice && first && first->offset_s - first->onset_s > length_s - 4 * WS_PITCH_HOP_S) {
        result->notes.count = 0;
    }
    return 0;
}

int ws_scribe_finish(ws_scribe *scribe, double start_s, ws_transcription *result, ws_error *error) {
    WS_TRY(run_block(scribe, error));
    for (ws_pass_span ready; ws_pass_drain(scribe->pass, &ready);) {
        WS_TRY(keep_edges(scribe, ready, error));
    }
    result->pitch = (ws_pitch_frames){scribe->midi.items, scribe->midi.count, start_s};
    result->chroma = scribe->chroma;
    scribe->midi = scribe->chroma = (ws_floats){};
    return find_notes(scribe, result, error);
}
