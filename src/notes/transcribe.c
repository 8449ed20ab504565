#include "notes/transcribe.h"

#include "audio/folder.h"
#include "nn/pass.h"
#include "notes/cluster.h"
#include "notes/cues.h"
#include "notes/edges.h"
#include "notes/segment.h"
#include "notes/solo.h"
#include "tables/annotations.h"
#include "voice/ear.h"
#include "voice/melody.h"

#include <math.h>
#include <string.h>

/* The bins from 110 Hz to 2 kHz make the chroma. */
enum {
    FIRST_CHROMA_BIN = 7,
    END_CHROMA_BIN = 128
};
/* A pitch file may list only its voiced frames: rows further apart have silence between them. */
static const double MAX_ROW_GAP_S = 0.11;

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

typedef struct {
    ws_cue_meter meter;
    ws_presence presence;
    ws_pass *pass;
    size_t layers[PORT_COUNT];
    ws_floats midi;
    ws_solo solo;
    WS_ARRAY(ws_edge) edges;
    ws_floats *chroma;
} scribe;

static int open_scribe(scribe *s, const ws_network *network, ws_error *error) {
    WS_TRY(ws_network_ports(network, PORTS, PORT_COUNT, s->layers, error));
    WS_TRY(ws_pass_new(network, &s->layers[EDGES], 1, &s->pass, error));
    return ws_timbre_meter_open(&s->meter.timbre, error);
}

static int keep_edges(scribe *s, ws_pass_span ready, ws_error *error) {
    for (size_t i = ready.first; i < ready.end; i++) {
        const float *logits = ws_pass_output(s->pass, s->layers[EDGES], i);
        const ws_edge edge = {1 / (1 + expf(-logits[0])), 1 / (1 + expf(-logits[1]))};
        WS_TRY(ws_array_push(&s->edges, edge, error));
    }
    return 0;
}

static int run_block(scribe *s, ws_error *error) {
    return keep_edges(s, ws_pass_run(s->pass, s->midi.count), error);
}

/* Each peak of the separated voice adds its magnitude to its pitch class. */
static int add_chroma(ws_floats *chroma, const ws_voice_frame *frame, ws_error *error) {
    float magnitudes[END_CHROMA_BIN + 1];
    float classes[WS_CHROMA_COUNT] = {0};
    float strongest = 0;
    for (size_t bin = 0; bin <= END_CHROMA_BIN; bin++) {
        magnitudes[bin] =
            frame->mask[bin] * hypotf(frame->spectrum[bin].re, frame->spectrum[bin].im);
    }
    for (size_t bin = FIRST_CHROMA_BIN; bin < END_CHROMA_BIN; bin++) {
        const float *at = magnitudes + bin;
        if (at[0] > at[-1] && at[0] >= at[1]) {
            const float peak = (float)bin + ws_hann_peak_shift(at[-1], at[0], at[1]);
            const long midi = lrintf(ws_hz_to_midi(peak * WS_SAMPLE_RATE / WS_VOICE_WINDOW));
            classes[midi % WS_CHROMA_COUNT] += at[0];
            strongest = fmaxf(strongest, classes[midi % WS_CHROMA_COUNT]);
        }
    }
    for (size_t k = 0; strongest > 0 && k < WS_CHROMA_COUNT; k++) {
        classes[k] /= strongest;
    }
    return ws_array_append(chroma, classes, WS_CHROMA_COUNT, error);
}

static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    scribe *s = context;
    ws_cues cues;
    ws_presence_add(&s->presence, frame);
    ws_cues_measure(&s->meter, frame, &cues);
    memcpy(ws_pass_input(s->pass, s->layers[SPECTRUM], frame->index), cues.timbre.spectrum,
           sizeof cues.timbre.spectrum);
    memcpy(ws_pass_input(s->pass, s->layers[LINE], frame->index), cues.timbre.line,
           sizeof cues.timbre.line);
    memcpy(ws_pass_input(s->pass, s->layers[COURSE], frame->index), cues.course,
           sizeof cues.course);
    const float midi = ws_frame_is_voiced(frame) ? ws_hz_to_midi(frame->pitch_hz) : 0;
    WS_TRY(ws_array_push(&s->midi, midi, error));
    WS_TRY(ws_solo_add(&s->solo, frame->spectrum, error));
    WS_TRY(s->chroma ? add_chroma(s->chroma, frame, error) : 0);
    return ws_pass_is_full(s->pass, s->midi.count) ? run_block(s, error) : 0;
}

static int listen(scribe *s, const ws_transcriber *transcriber, ws_reader *reader,
                  ws_error *error) {
    WS_TRY(open_scribe(s, transcriber->notes, error));
    WS_TRY(
        ws_hear(transcriber->voice, reader, WS_ALL_MASKS, (ws_frame_sink){take_frame, s}, error));
    WS_TRY(run_block(s, error));
    for (ws_pass_span ready; ws_pass_drain(s->pass, &ready);) {
        WS_TRY(keep_edges(s, ready, error));
    }
    return 0;
}

static int find_notes(const scribe *s, ws_transcription *result, ws_error *error) {
    const bool has_voice = ws_presence_voice_s(&s->presence) > 0;
    const ws_solo_kind kind = ws_solo_revise(&s->solo, result->pitch.midi);
    if (kind != WS_SOLO_TONE) {
        return has_voice || kind == WS_SOLO_VOICE
                   ? ws_notes_from_edges(&result->pitch, s->edges.items, &result->notes, error)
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

static int transcribe_audio(const ws_transcriber *transcriber, ws_reader *reader,
                            ws_transcription *result, ws_error *error) {
    scribe s = {.chroma = transcriber->keeps_chroma ? &result->chroma : NULL};
    int status = listen(&s, transcriber, reader, error);
    result->pitch = (ws_pitch_frames){s.midi.items, s.midi.count, ws_reader_about(reader)->start_s};
    status = status ? status : find_notes(&s, result, error);
    const char *warning = ws_reader_warning(reader);
    if (!status && warning && !(result->warning = strdup(warning))) {
        status = ws_fail_memory(error);
    }
    ws_solo_free(&s.solo);
    free(s.edges.items);
    ws_pass_free(s.pass);
    ws_timbre_meter_close(&s.meter.timbre);
    return status;
}

static int transcribe_pitch(const ws_pitch_rows *rows, ws_part part, ws_transcription *result,
                            ws_error *error) {
    result->pitch.start_s = part.start_s;
    const double last_s = rows->count ? rows->items[rows->count - 1].time_s : 0;
    const double end_s = part.end_s > 0 ? fmin(part.end_s, last_s) : last_s;
    const size_t count = (size_t)fmax(0, (end_s - part.start_s) / WS_PITCH_HOP_S + 1);
    result->pitch.midi = calloc(count + 1, sizeof(float));
    if (!result->pitch.midi) {
        return ws_fail_memory(error);
    }
    result->pitch.frame_count = count;
    size_t row = 0;
    for (size_t i = 0; i < count && rows->count > 1; i++) {
        const double time_s = ws_frame_time_s(&result->pitch, i);
        while (row + 2 < rows->count && rows->items[row + 1].time_s < time_s) {
            row++;
        }
        const ws_pitch_row *before = &rows->items[row];
        const bool is_later = time_s - before->time_s > before[1].time_s - time_s;
        if (fabs(before[is_later].time_s - time_s) < MAX_ROW_GAP_S / 2) {
            result->pitch.midi[i] = ws_hz_to_midi(before[is_later].hz);
        }
    }
    return ws_segment_pitch(&result->pitch, &result->notes, error);
}

static bool is_pitch_file(const ws_input *input) {
    return ws_has_extension(input->name, WS_PITCH_EXTENSIONS " .txt") ||
           (input->kind == WS_INPUT_BYTES &&
            memmem(input->bytes, WS_MIN(input->size, 64), "time_s", 6));
}

int ws_transcribe(const ws_transcriber *transcriber, const ws_input *input,
                  ws_transcription *result, ws_error *error) {
    *result = (ws_transcription){0};
    int status = 0;
    if (is_pitch_file(input)) {
        ws_pitch_rows rows = {0};
        status = ws_pitch_file_read(input, &rows, error);
        status = status ? status : transcribe_pitch(&rows, input->part, result, error);
        ws_array_free(&rows);
    } else {
        ws_reader *reader = NULL;
        WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
        status = transcribe_audio(transcriber, reader, result, error);
        ws_reader_close(reader);
    }
    return status;
}

int ws_transcriber_open(ws_transcriber *transcriber, const char *models, ws_error *error) {
    WS_TRY(ws_voice_network_load(models, &transcriber->voice, error));
    return ws_network_load(models, "notes", &transcriber->notes, error);
}

void ws_transcriber_close(ws_transcriber *transcriber) {
    ws_network_free(transcriber->voice);
    ws_network_free(transcriber->notes);
    *transcriber = (ws_transcriber){0};
}

void ws_transcription_free(ws_transcription *transcription) {
    free(transcription->pitch.midi);
    free(transcription->chroma.items);
    free(transcription->notes.items);
    free(transcription->warning);
    *transcription = (ws_transcription){0};
}
