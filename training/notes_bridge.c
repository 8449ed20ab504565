/* The note network's cues as the product computes them, for notes.py. */
#include "notes/cues.h"
#include "voice/ear.h"

typedef struct {
    ws_cue_meter meter;
    ws_cues *cues;
} keeper;

static int keep(void *context, const ws_voice_frame *frame, ws_error *error) {
    (void)error;
    keeper *own = context;
    ws_cues_measure(&own->meter, frame, &own->cues[frame->index]);
    return 0;
}

/* Fills count / 320 + 1 frames. */
int training_cues(const char *models, const float *samples, size_t count, ws_cues *cues) {
    keeper own = {.cues = cues};
    ws_network *network = NULL;
    ws_ear *ear = NULL;
    int status = ws_timbre_meter_open(&own.meter.timbre, NULL);
    status = status ? status : ws_voice_network_load(models, &network, NULL);
    status = status ? status : ws_ear_new(network, true, (ws_frame_sink){keep, &own}, &ear, NULL);
    status = status ? status : ws_ear_feed(ear, samples, count, NULL);
    status = status ? status : ws_ear_finish(ear, NULL);
    ws_ear_free(ear);
    ws_network_free(network);
    ws_timbre_meter_close(&own.meter.timbre);
    return status;
}
