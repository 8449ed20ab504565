/* The networks as the product runs them, and their features, for native.py. */
#include "nn/load.h"
#include "notes/cues.h"
#include "voice/encoder_input.h"
#include "voice/voice_stream.h"

#include <string.h>

/* A network lasts as long as the process. */
int training_network(const char *models, const char *name, ws_network **network) {
    return ws_network_load(models, name, network, nullptr);
}

[[nodiscard]] static int hear(const ws_network *network, const float *samples, size_t count,
                              ws_masks masks, ws_frame_sink sink) {
    ws_voice_stream *stream = nullptr;
    WS_TRY(ws_voice_stream_new(network, masks, sink, &stream, nullptr));
    int status = ws_voice_stream_feed(stream, samples, count, nullptr);
    status = status ? status : ws_voice_stream_finish(stream, nullptr);
    ws_voice_stream_free(stream);
    return status;
}

typedef struct {
    ws_timbre_meter timbre_meter;
    ws_encoder_meter encoder_meter;
    ws_timbre *timbres;
    ws_encoder_frame *spectra;
    size_t count;
} voiced_frames;

[[nodiscard]] static int keep_voiced(void *context, const ws_voice_frame *frame, ws_error *) {
    voiced_frames *own = context;
    if (ws_frame_is_voiced(frame)) {
        ws_timbre_measure(&own->timbre_meter, frame, &own->timbres[own->count]);
        ws_encoder_measure(&own->encoder_meter, frame, &own->spectra[own->count++]);
    }
    return 0;
}

/* Here and below, the arrays have room for count / 320 + 1 frames. */
int training_voiced(const ws_network *network, const float *samples, size_t count,
                    ws_timbre *timbres, ws_encoder_frame *spectra, size_t *voiced_count) {
    voiced_frames own = {.timbres = timbres, .spectra = spectra};
    const ws_frame_sink sink = {keep_voiced, &own};
    int status = ws_timbre_meter_open(&own.timbre_meter, nullptr);
    status = status ? status : ws_encoder_meter_open(&own.encoder_meter, nullptr);
    status = status ? status : hear(network, samples, count, WS_VOICED_MASKS, sink);
    ws_timbre_meter_close(&own.timbre_meter);
    ws_encoder_meter_close(&own.encoder_meter);
    *voiced_count = own.count;
    return status;
}

typedef struct {
    ws_cue_meter meter;
    ws_cues *cues;
} cue_list;

[[nodiscard]] static int keep_cues(void *context, const ws_voice_frame *frame, ws_error *) {
    cue_list *own = context;
    ws_cues_measure(&own->meter, frame, &own->cues[frame->index]);
    return 0;
}

int training_cues(const ws_network *network, const float *samples, size_t count, ws_cues *cues) {
    cue_list own = {.cues = cues};
    const ws_frame_sink sink = {keep_cues, &own};
    int status = ws_timbre_meter_open(&own.meter.timbre, nullptr);
    status = status ? status : hear(network, samples, count, WS_ALL_MASKS, sink);
    ws_timbre_meter_close(&own.meter.timbre);
    return status;
}

typedef struct {
    ws_complex *voice;
    float *pitches_hz, *confidences;
} separated;

[[nodiscard]] static int keep_voice(void *context, const ws_voice_frame *frame, ws_error *) {
    const separated *own = context;
    own->pitches_hz[frame->index] = frame->pitch_hz;
    own->confidences[frame->index] = frame->confidence;
    ws_frame_voice(frame, own->voice + frame->index * WS_VOICE_BINS);
    return 0;
}

int training_separate(const ws_network *network, const float *samples, size_t count,
                      ws_complex *voice, float *pitches_hz, float *confidences) {
    separated own = {voice, pitches_hz, confidences};
    return hear(network, samples, count, WS_ALL_MASKS, (ws_frame_sink){keep_voice, &own});
}

/* Fills a row of traits for each two frames. */
int training_traits(const ws_network *network, const ws_encoder_frame *frames, size_t count,
                    uint8_t *traits) {
    ws_encoder *encoder = nullptr;
    WS_TRY(ws_encoder_new(network, &encoder, nullptr));
    for (size_t first = 0, size; (size = ws_encoder_next_window(count - first)); first += size) {
        memcpy(traits + first / 2 * WS_ENCODER_TRAITS,
               ws_encoder_run(encoder, frames + first, size), size / 2 * WS_ENCODER_TRAITS);
    }
    ws_encoder_free(encoder);
    return 0;
}
