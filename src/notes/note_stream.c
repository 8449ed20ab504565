#include "notes/note_stream.h"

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

struct ws_note_stream {
    ws_cue_meter meter;
    ws_presence presence;
    ws_pass *pass;
    size_t layers[PORT_COUNT];
    ws_floats midi;
    ws_solo solo;
    ws_band_meter band;
    WS_ARRAY(ws_edge) edges;
    bool keeps_chroma;
    ws_floats chroma;
};

[[nodiscard]] static int open_stream(ws_note_stream *stream, const ws_network *network,
                                     ws_error *error) {
    WS_TRY(ws_network_ports(network, PORTS, PORT_COUNT, stream->layers, error));
    WS_TRY(ws_pass_new(network, &stream->layers[EDGES], 1, &stream->pass, error));
    return ws_timbre_meter_open(&stream->meter.timbre, error);
}

int ws_note_stream_new(const ws_transcriber *transcriber, ws_note_stream **stream,
                       ws_error *error) {
    *stream = calloc(1, sizeof **stream);
    if (!*stream) {
        return ws_fail_memory(error);
    }
    (*stream)->keeps_chroma = transcriber->keeps_chroma;
    return open_stream(*stream, transcriber->notes, error);
}

void ws_note_stream_free(ws_note_stream *stream) {
    if (stream) {
        ws_timbre_meter_close(&stream->meter.timbre);
        ws_pass_free(stream->pass);
        ws_solo_free(&stream->solo);
        free(stream->midi.items);
        free(stream->edges.items);
        free(stream->chroma.items);
        free(stream);
    }
}

[[nodiscard]] static int keep_edges(ws_note_stream *stream, ws_pass_span ready, ws_error *error) {
    for (size_t i = ready.first; i < ready.end; i++) {
        const float *logits = ws_pass_output(stream->pass, stream->layers[EDGES], i);
        const ws_edge edge = {1 / (1 + expf(-logits[0])), 1 / (1 + expf(-logits[1]))};
        WS_TRY(ws_array_push(&stream->edges, edge, error));
    }
    return 0;
}

[[nodiscard]] static int run_block(ws_note_stream *stream, ws_error *error) {
    return keep_edges(stream, ws_pass_run(stream->pass, stream->midi.count), error);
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

int ws_note_stream_take(ws_note_stream *stream, const ws_voice_frame *frame, ws_error *error) {
    ws_cues cues;
    ws_presence_add(&stream->presence, frame);
    ws_band_meter_add(&stream->band, frame);
    ws_cues_measure(&stream->meter, frame, &cues);
    memcpy(ws_pass_input(stream->pass, stream->layers[SPECTRUM], frame->index),
           cues.timbre.spectrum, sizeof cues.timbre.spectrum);
    memcpy(ws_pass_input(stream->pass, stream->layers[LINE], frame->index), cues.timbre.line,
           sizeof cues.timbre.line);
    memcpy(ws_pass_input(stream->pass, stream->layers[COURSE], frame->index), cues.course,
           sizeof cues.course);
    const float midi = ws_frame_is_voiced(frame) ? ws_hz_to_midi(frame->pitch_hz) : 0;
    WS_TRY(ws_array_push(&stream->midi, midi, error));
    WS_TRY(ws_solo_add(&stream->solo, frame->spectrum, error));
    WS_TRY(stream->keeps_chroma ? add_chroma(&stream->chroma, frame, error) : 0);
    return ws_pass_is_full(stream->pass, stream->midi.count) ? run_block(stream, error) : 0;
}

[[nodiscard]] static int find_notes(const ws_note_stream *stream, ws_transcription *result,
                                    ws_error *error) {
    const bool has_voice = ws_presence_voice_s(&stream->presence) > 0;
    const ws_solo_kind kind = ws_solo_revise(&stream->solo, result->pitch.midi);
    if (kind != WS_SOLO_TONE) {
        result->band = ws_band_of(&stream->band);
        return has_voice || kind == WS_SOLO_VOICE
                   ? ws_notes_from_edges(&result->pitch, stream->edges.items, &result->notes, error)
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

int ws_note_stream_finish(ws_note_stream *stream, double start_s, ws_transcription *result,
                          ws_error *error) {
    WS_TRY(run_block(stream, error));
    for (ws_pass_span ready; ws_pass_drain(stream->pass, &ready);) {
        WS_TRY(keep_edges(stream, ready, error));
    }
    result->pitch = (ws_pitch_frames){stream->midi.items, stream->midi.count, start_s};
    result->chroma = stream->chroma;
    stream->midi = stream->chroma = (ws_floats){};
    return find_notes(stream, result, error);
}
