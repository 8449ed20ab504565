#include "voice/voice_stream.h"

#include "base/array.h"
#include "nn/load.h"
#include "nn/pass.h"
#include "voice/features.h"
#include "voice/pitch.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

enum {
    PITCH,
    VOICING,
    MASK,
    BANDS,
    HARMONICS,
    PORT_COUNT
};
constexpr int HALF_WINDOW_FRAMES = WS_VOICE_WINDOW / 2 / WS_VOICE_HOP + 1;

typedef ws_complex spectrum[WS_VOICE_BINS];

struct ws_voice_stream {
    ws_frame_sink sink;
    ws_masks masks;
    size_t ports[PORT_COUNT];
    ws_pass *pass;
    ws_fft *fft;
    ws_voice_features features;
    ws_pass_span wanted;
    size_t given_end; /* the frame after the last that came out of the network */
    size_t analysed;  /* frames whose features are made */
    size_t ring_size;
    spectrum *ring; /* the spectra of frames that are still in the network */
    size_t start;   /* of the next frame's window, in `pending` */
    size_t held;    /* samples from there */
    float pending[4 * WS_VOICE_WINDOW];
    float window[WS_VOICE_WINDOW];
};

[[nodiscard]] static int find_ports(const ws_network *network, size_t *ports, ws_error *error) {
    static const ws_port wanted[PORT_COUNT] = {
        [PITCH] = {"posterior", WS_LAYER_SOFTMAX, WS_VOICE_PITCH_BINS},
        [VOICING] = {"voicing", WS_LAYER_OUTPUT, 1},
        [MASK] = {"mask", WS_LAYER_OUTPUT, WS_VOICE_BANDS},
        [BANDS] = {"bands", WS_LAYER_INPUT, WS_VOICE_BAND_FEATURES},
        [HARMONICS] = {"harmonics", WS_LAYER_INPUT, WS_VOICE_HARMONIC_FEATURES},
    };
    return ws_network_ports(network, wanted, PORT_COUNT, ports, error);
}

int ws_voice_network_load(const char *folder, ws_network **network, ws_error *error) {
    size_t ports[PORT_COUNT];
    WS_TRY(ws_network_load(folder, "voice", network, error));
    int status = find_ports(*network, ports, error);
    if (status) {
        ws_network_free(*network);
        *network = nullptr;
    }
    return status;
}

static void restart(ws_voice_stream *stream) {
    ws_pass_reset(stream->pass);
    ws_voice_features_start(&stream->features);
    stream->wanted = (ws_pass_span){0, SIZE_MAX};
    stream->analysed = stream->given_end = stream->start = 0;
    stream->held = WS_VOICE_WINDOW / 2;
    memset(stream->pending, 0, sizeof stream->pending);
}

[[nodiscard]] static int prepare(ws_voice_stream *stream, const ws_network *network,
                                 ws_error *error) {
    WS_TRY(find_ports(network, stream->ports, error));
    size_t output_count = stream->masks ? MASK + 1 : MASK;
    WS_TRY(ws_pass_new(network, stream->ports, output_count, &stream->pass, error));
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &stream->fft, error));
    stream->ring_size = ws_pass_delay(stream->pass) + WS_PASS_BLOCK;
    stream->ring = calloc(stream->ring_size, sizeof(spectrum));
    if (!stream->ring) {
        return ws_fail_memory(error);
    }
    ws_hann_window(stream->window, WS_VOICE_WINDOW);
    restart(stream);
    return 0;
}

int ws_voice_stream_new(const ws_network *network, ws_masks masks, ws_frame_sink sink,
                        ws_voice_stream **stream, ws_error *error) {
    ws_voice_stream *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->sink = sink;
    made->masks = masks;
    int status = prepare(made, network, error);
    if (status) {
        ws_voice_stream_free(made);
        return status;
    }
    *stream = made;
    return 0;
}

void ws_voice_stream_free(ws_voice_stream *stream) {
    if (stream) {
        ws_pass_free(stream->pass);
        ws_fft_free(stream->fft);
        free(stream->ring);
        free(stream);
    }
}

void ws_voice_stream_limit(ws_voice_stream *stream, size_t first, size_t end) {
    stream->wanted = (ws_pass_span){first, end};
    ws_pass_skip(stream->pass, first);
}

size_t ws_voice_stream_memory(const ws_voice_stream *stream) {
    /* Steadiness looks two frames further back than a level does. */
    return ws_pass_memory(stream->pass) + WS_VOICE_LEVEL_FRAMES + 2 + HALF_WINDOW_FRAMES;
}

size_t ws_voice_stream_lookahead(const ws_voice_stream *stream) {
    return ws_pass_delay(stream->pass) + HALF_WINDOW_FRAMES;
}

static void spread_mask(const ws_voice_stream *stream, const float *logits, float *mask) {
    float bands[WS_VOICE_BANDS];
    memcpy(bands, logits, sizeof bands);
    stream->features.kernels->sigmoid(bands, WS_VOICE_BANDS);
    memcpy(mask, bands, WS_VOICE_SINGLE_BANDS * sizeof *mask);
    int bin = WS_VOICE_SINGLE_BANDS;
    for (int band = WS_VOICE_SINGLE_BANDS; band < WS_VOICE_BANDS; band++) {
        for (int end = ws_voice_band_start(band + 1); bin < end; bin++) {
            mask[bin] = bands[band];
        }
    }
    mask[bin] = mask[bin - 1];
    /* No voice is this low, and the network does not see it. */
    memset(mask, 0, WS_VOICE_RUMBLE_BINS * sizeof *mask);
}

[[nodiscard]] static int emit(ws_voice_stream *stream, ws_pass_span ready, ws_error *error) {
    ws_pass *pass = stream->pass;
    stream->given_end = WS_MAX(stream->given_end, ready.end);
    const size_t end = WS_MIN(ready.end, stream->wanted.end);
    for (size_t i = WS_MAX(ready.first, stream->wanted.first); i < end; i++) {
        float mask[WS_VOICE_BINS];
        ws_voice_frame frame = {.index = i};
        const ws_complex *bins = stream->ring[i % stream->ring_size];
        const float *voicing = ws_pass_output(pass, stream->ports[VOICING], i);
        frame.confidence = 1 / (1 + expf(-*voicing));
        frame.pitch_hz = ws_pitch_from_posterior(ws_pass_output(pass, stream->ports[PITCH], i));
        if (ws_frame_is_voiced(&frame)) {
            frame.pitch_hz = ws_pitch_refined(frame.pitch_hz, bins);
        }
        if (stream->masks == WS_ALL_MASKS || (stream->masks && ws_frame_is_voiced(&frame))) {
            spread_mask(stream, ws_pass_output(pass, stream->ports[MASK], i), mask);
            frame.spectrum = bins;
            frame.mask = mask;
        }
        WS_TRY(stream->sink.take(stream->sink.context, &frame, error));
    }
    return 0;
}

[[nodiscard]] static int run_waiting(ws_voice_stream *stream, ws_error *error) {
    return emit(stream, ws_pass_run(stream->pass, stream->analysed), error);
}

[[nodiscard]] static int analyse(ws_voice_stream *stream, ws_error *error) {
    ws_complex *kept = stream->ring[stream->analysed % stream->ring_size];
    ws_fft_forward_to(stream->fft, stream->pending + stream->start, stream->window, WS_VOICE_WINDOW,
                      kept);
    const size_t index = stream->analysed++;
    ws_voice_features_next(&stream->features, kept,
                           ws_pass_input(stream->pass, stream->ports[BANDS], index),
                           ws_pass_input(stream->pass, stream->ports[HARMONICS], index));
    stream->held -= WS_VOICE_HOP;
    stream->start += WS_VOICE_HOP;
    if (stream->start + WS_VOICE_WINDOW > countof(stream->pending)) {
        memmove(stream->pending, stream->pending + stream->start, stream->held * sizeof(float));
        stream->start = 0;
    }
    return ws_pass_is_full(stream->pass, stream->analysed) ? run_waiting(stream, error) : 0;
}

int ws_voice_stream_feed(ws_voice_stream *stream, const float *samples, size_t count,
                         ws_error *error) {
    while (count) {
        const size_t taken = WS_MIN(count, WS_VOICE_WINDOW - stream->held);
        memcpy(stream->pending + stream->start + stream->held, samples, taken * sizeof *samples);
        stream->held += taken;
        samples += taken;
        count -= taken;
        if (stream->held == WS_VOICE_WINDOW) {
            WS_TRY(analyse(stream, error));
        }
    }
    return run_waiting(stream, error);
}

int ws_voice_stream_finish(ws_voice_stream *stream, ws_error *error) {
    static const float silence[WS_VOICE_WINDOW / 2] = {};
    int status = ws_voice_stream_feed(stream, silence, countof(silence), error);
    for (ws_pass_span ready; !status && stream->given_end < stream->wanted.end &&
                             ws_pass_drain(stream->pass, &ready);) {
        status = emit(stream, ready, error);
    }
    restart(stream);
    return status;
}
