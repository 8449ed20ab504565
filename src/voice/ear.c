#include "voice/ear.h"

#include "base/array.h"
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

struct ws_ear {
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

static void restart(ws_ear *ear) {
    ws_pass_reset(ear->pass);
    ws_voice_features_start(&ear->features);
    ear->wanted = (ws_pass_span){0, SIZE_MAX};
    ear->analysed = ear->given_end = ear->start = 0;
    ear->held = WS_VOICE_WINDOW / 2;
    memset(ear->pending, 0, sizeof ear->pending);
}

[[nodiscard]] static int prepare(ws_ear *ear, const ws_network *network, ws_error *error) {
    WS_TRY(find_ports(network, ear->ports, error));
    size_t output_count = ear->masks ? MASK + 1 : MASK;
    WS_TRY(ws_pass_new(network, ear->ports, output_count, &ear->pass, error));
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &ear->fft, error));
    ear->ring_size = ws_pass_delay(ear->pass) + WS_PASS_BLOCK;
    ear->ring = calloc(ear->ring_size, sizeof(spectrum));
    if (!ear->ring) {
        return ws_fail_memory(error);
    }
    ws_hann_window(ear->window, WS_VOICE_WINDOW);
    restart(ear);
    return 0;
}

int ws_ear_new(const ws_network *network, ws_masks masks, ws_frame_sink sink, ws_ear **ear,
               ws_error *error) {
    ws_ear *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->sink = sink;
    made->masks = masks;
    int status = prepare(made, network, error);
    if (status) {
        ws_ear_free(made);
        return status;
    }
    *ear = made;
    return 0;
}

void ws_ear_free(ws_ear *ear) {
    if (ear) {
        ws_pass_free(ear->pass);
        ws_fft_free(ear->fft);
        free(ear->ring);
        free(ear);
    }
}

void ws_ear_limit(ws_ear *ear, size_t first, size_t end) {
    ear->wanted = (ws_pass_span){first, end};
    ws_pass_skip(ear->pass, first);
}

size_t ws_ear_memory(const ws_ear *ear) {
    /* Steadiness looks two frames further back than a level does. */
    return ws_pass_memory(ear->pass) + WS_VOICE_LEVEL_FRAMES + 2 + HALF_WINDOW_FRAMES;
}

size_t ws_ear_lookahead(const ws_ear *ear) {
    return ws_pass_delay(ear->pass) + HALF_WINDOW_FRAMES;
}

static void spread_mask(const ws_ear *ear, const float *logits, float *mask) {
    float bands[WS_VOICE_BANDS];
    memcpy(bands, logits, sizeof bands);
    ear->features.kernels->sigmoid(bands, WS_VOICE_BANDS);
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

[[nodiscard]] static int emit(ws_ear *ear, ws_pass_span ready, ws_error *error) {
    ws_pass *pass = ear->pass;
    ear->given_end = WS_MAX(ear->given_end, ready.end);
    const size_t end = WS_MIN(ready.end, ear->wanted.end);
    for (size_t i = WS_MAX(ready.first, ear->wanted.first); i < end; i++) {
        float mask[WS_VOICE_BINS];
        ws_voice_frame frame = {.index = i};
        const ws_complex *bins = ear->ring[i % ear->ring_size];
        const float *voicing = ws_pass_output(pass, ear->ports[VOICING], i);
        frame.confidence = 1 / (1 + expf(-*voicing));
        frame.pitch_hz = ws_pitch_from_posterior(ws_pass_output(pass, ear->ports[PITCH], i));
        if (ws_frame_is_voiced(&frame)) {
            frame.pitch_hz = ws_pitch_refined(frame.pitch_hz, bins);
        }
        if (ear->masks == WS_ALL_MASKS || (ear->masks && ws_frame_is_voiced(&frame))) {
            spread_mask(ear, ws_pass_output(pass, ear->ports[MASK], i), mask);
            frame.spectrum = bins;
            frame.mask = mask;
        }
        WS_TRY(ear->sink.take(ear->sink.context, &frame, error));
    }
    return 0;
}

[[nodiscard]] static int run_waiting(ws_ear *ear, ws_error *error) {
    return emit(ear, ws_pass_run(ear->pass, ear->analysed), error);
}

[[nodiscard]] static int analyse(ws_ear *ear, ws_error *error) {
    ws_complex *kept = ear->ring[ear->analysed % ear->ring_size];
    ws_fft_forward_to(ear->fft, ear->pending + ear->start, ear->window, WS_VOICE_WINDOW, kept);
    const size_t index = ear->analysed++;
    ws_voice_features_next(&ear->features, kept, ws_pass_input(ear->pass, ear->ports[BANDS], index),
                           ws_pass_input(ear->pass, ear->ports[HARMONICS], index));
    ear->held -= WS_VOICE_HOP;
    ear->start += WS_VOICE_HOP;
    if (ear->start + WS_VOICE_WINDOW > countof(ear->pending)) {
        memmove(ear->pending, ear->pending + ear->start, ear->held * sizeof(float));
        ear->start = 0;
    }
    return ws_pass_is_full(ear->pass, ear->analysed) ? run_waiting(ear, error) : 0;
}

int ws_ear_feed(ws_ear *ear, const float *samples, size_t count, ws_error *error) {
    while (count) {
        const size_t taken = WS_MIN(count, WS_VOICE_WINDOW - ear->held);
        memcpy(ear->pending + ear->start + ear->held, samples, taken * sizeof *samples);
        ear->held += taken;
        samples += taken;
        count -= taken;
        if (ear->held == WS_VOICE_WINDOW) {
            WS_TRY(analyse(ear, error));
        }
    }
    return run_waiting(ear, error);
}

int ws_ear_finish(ws_ear *ear, ws_error *error) {
    static const float silence[WS_VOICE_WINDOW / 2] = {};
    int status = ws_ear_feed(ear, silence, countof(silence), error);
    for (ws_pass_span ready;
         !status && ear->given_end < ear->wanted.end && ws_pass_drain(ear->pass, &ready);) {
        status = emit(ear, ready, error);
    }
    restart(ear);
    return status;
}
