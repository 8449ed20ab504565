/* The voice network as the product runs it, and the other networks' features, for native.py. */
#include "notes/cues.h"
#include "voice/voice_stream.h"

typedef struct {
    ws_cue_meter meter;
    ws_timbre *timbres;
    float *pitches_hz;
    ws_cues *cues;
} hearing;

/* The network lasts as long as the process. */
int training_voice_network(const char *models, ws_network **network) {
    return ws_voice_network_load(models, network, nullptr);
}

[[nodiscard]] static int keep(void *context, const ws_voice_frame *frame, ws_error *) {
    hearing *own = context;
    if (own->cues) {
        ws_cues_measure(&own->meter, frame, &own->cues[frame->index]);
    } else if (ws_frame_is_voiced(frame)) {
        own->pitches_hz[frame->index] = frame->pitch_hz;
        ws_timbre_measure(&own->meter.timbre, frame, &own->timbres[frame->index]);
    }
    return 0;
}

static int hear(const ws_network *network, hearing own, const float *samples, size_t count) {
    const ws_masks masks = own.cues ? WS_ALL_MASKS : WS_VOICED_MASKS;
    ws_voice_stream *ear = nullptr;
    int status = ws_timbre_meter_open(&own.meter.timbre, nullptr);
    status = status
                 ? status
                 : ws_voice_stream_new(network, masks, (ws_frame_sink){keep, &own}, &ear, nullptr);
    status = status ? status : ws_voice_stream_feed(ear, samples, count, nullptr);
    status = status ? status : ws_voice_stream_finish(ear, nullptr);
    ws_voice_stream_free(ear);
    ws_timbre_meter_close(&own.meter.timbre);
    return status;
}

/* These two take count / 320 + 1 frames. The first leaves the unvoiced ones as they are. */
int training_timbres(const ws_network *network, const float *samples, size_t count,
                     ws_timbre *timbres, float *pitches_hz) {
    return hear(network, (hearing){.timbres = timbres, .pitches_hz = pitches_hz}, samples, count);
}

int training_cues(const ws_network *network, const float *samples, size_t count, ws_cues *cues) {
    return hear(network, (hearing){.cues = cues}, samples, count);
}
