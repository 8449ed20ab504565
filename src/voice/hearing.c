#include "voice/hearing.h"

#include "voice/ear.h"
#include "voice/feed.h"
#include "voice/tiles.h"

typedef struct {
    ws_ear *ear;
    ws_masker *masker; /* NULL unless stems are wanted */
    ws_frame_sink frames;
} hearing;

static int take_sound(void *context, const float *frames, size_t frame_count, const float *mono,
                      size_t mono_count, ws_error *error) {
    const hearing *own = context;
    if (own->masker) {
        WS_TRY(ws_masker_feed(own->masker, frames, frame_count, error));
    }
    return ws_ear_feed(own->ear, mono, mono_count, error);
}

static int listen(const ws_network *network, ws_reader *reader, ws_masks masks, ws_frame_sink sink,
                  hearing *own, ws_error *error) {
    WS_TRY(ws_ear_new(network, masks, sink, &own->ear, error));
    int status = ws_feed(reader, take_sound, own, error);
    status = status ? status : ws_ear_finish(own->ear, error);
    ws_ear_free(own->ear);
    return status;
}

int ws_hear(const ws_network *network, ws_reader *reader, ws_masks masks, ws_frame_sink sink,
            ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    const bool is_narrow = info->sample_rate == WS_SAMPLE_RATE && info->channel_count == 1;
    if (info->thread_count > 1 && is_narrow && !info->is_live) {
        return ws_hear_in_tiles(network, reader, masks, info->thread_count, sink, error);
    }
    return listen(network, reader, masks, sink, &(hearing){0}, error);
}

static int track(const void *network, ws_reader *reader, ws_frame_sink frames, ws_error *error) {
    return ws_hear(network, reader, WS_NO_MASKS, frames, error);
}

static int mask_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    static const float closed[WS_VOICE_BINS] = {0};
    const hearing *own = context;
    WS_TRY(ws_masker_apply(own->masker, frame->index, frame->mask ? frame->mask : closed, error));
    return own->frames.take ? own->frames.take(own->frames.context, frame, error) : 0;
}

static int split(const void *network, ws_reader *reader, const ws_split *wanted, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    hearing own = {.frames = wanted->frames};
    WS_TRY(
        ws_masker_new(info->sample_rate, info->channel_count, wanted->stems, &own.masker, error));
    const ws_masks masks = wanted->is_gated ? WS_VOICED_MASKS : WS_ALL_MASKS;
    int status = listen(network, reader, masks, (ws_frame_sink){mask_frame, &own}, &own, error);
    status = status ? status : ws_masker_finish(own.masker, error);
    ws_masker_free(own.masker);
    return status;
}

static int load(const char *models, void **state, ws_error *error) {
    ws_network *network = NULL;
    WS_TRY(ws_voice_network_load(models, &network, error));
    *state = network;
    return 0;
}

static void unload(void *network) {
    ws_network_free(network);
}

const ws_separation ws_network_separation = {
    .name = "network", .load = load, .unload = unload, .track = track, .split = split};
