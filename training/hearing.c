/* The voice network as the product runs it, for native.py. */
#include "voice/ear.h"
#include "voice/timbre.h"

#include <stdlib.h>

typedef struct {
    ws_network *network;
    ws_ear *ear;
    ws_timbre_meter meter;
    ws_timbre *timbres;
    float *pitches_hz;
} hearing;

static int keep(void *context, const ws_voice_frame *frame, ws_error *error) {
    (void)error;
    hearing *own = context;
    own->pitches_hz[frame->index] = ws_frame_is_voiced(frame) ? frame->pitch_hz : 0;
    if (ws_frame_is_voiced(frame)) {
        ws_timbre_measure(&own->meter, frame, &own->timbres[frame->index]);
    }
    return 0;
}

/* The hearing lasts as long as the process. */
int training_ear(const char *models, hearing **opened) {
    hearing *own = calloc(1, sizeof *own);
    *opened = own;
    if (!own) {
        return WHOSINGS_ERROR_MEMORY;
    }
    WS_TRY(ws_voice_network_load(models, &own->network, NULL));
    WS_TRY(ws_timbre_meter_open(&own->meter, NULL));
    return ws_ear_new(own->network, WS_VOICED_MASKS, (ws_frame_sink){keep, own}, &own->ear, NULL);
}

/* Fills count / 320 + 1 frames. An unvoiced one has pitch 0 and no timbre. */
int training_hear(hearing *own, const float *samples, size_t count, ws_timbre *timbres,
                  float *pitches_hz) {
    own->timbres = timbres;
    own->pitches_hz = pitches_hz;
    WS_TRY(ws_ear_feed(own->ear, samples, count, NULL));
    return ws_ear_finish(own->ear, NULL);
}
