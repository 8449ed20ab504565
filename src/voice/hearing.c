#include "voice/hearing.h"

#include "voice/ear.h"
#include "voice/feed.h"
#include "voice/tiles.h"

typedef struct {
    ws_ear *ear;
    ws_masker *masker;
} hearing;

[[nodiscard]] static int take_sound(void *context, const float *frames, size_t frame_count,
                                    const float *mono, size_t mono_count, ws_error *error) {
    const hearing *own = context;
    if (own->masker) {
        WS_TRY(ws_masker_feed(own->masker, frames, frame_count, error));
    }
    return ws_ear_feed(own->ear, mono, mono_count, error);
}

[[nodiscard]] static int listen(const ws_audition *audition, ws_error *error) {
    if (ws_tiles_can_help(audition)) {
        return ws_hear_in_tiles(audition, error);
    }
    hearing own = {.masker = audition->masker};
    WS_TRY(ws_ear_new(audition->network, audition->masks, audition->frames, &own.ear, error));
    int status = ws_feed(audition->reader, take_sound, &own, error);
    status = status ? status : ws_ear_finish(own.ear, error);
    ws_ear_free(own.ear);
    return status;
}

int ws_hear(const ws_network *network, ws_reader *reader, ws_masks masks, ws_frame_sink sink,
            ws_error *error) {
    return listen(&(ws_audition){network, reader, masks, sink, nullptr, true}, error);
}

[[nodiscard]] static int track(const void *network, ws_reader *reader, ws_frame_sink frames,
                               ws_error *error) {
    return ws_hear(network, reader, WS_NO_MASKS, frames, error);
}

typedef struct {
    ws_masker *masker;
    ws_frame_sink frames;
} masking;

[[nodiscard]] static int mask_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    const masking *own = context;
    WS_TRY(ws_masker_apply(own->masker, frame->index, frame->mask, error));
    return own->frames.take ? own->frames.take(own->frames.context, frame, error) : 0;
}

[[nodiscard]] static int split(const void *network, ws_reader *reader, const ws_split *wanted,
                               ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    masking own = {.frames = wanted->frames};
    WS_TRY(
        ws_masker_new(info->sample_rate, info->channel_count, wanted->stems, &own.masker, error));
    const ws_masks masks = wanted->is_gated ? WS_VOICED_MASKS : WS_ALL_MASKS;
    int status = listen(
        &(ws_audition){
            network, reader, masks, {mask_frame, &own}, own.masker, wanted->needs_spectra},
        error);
    status = status ? status : ws_masker_finish(own.masker, error);
    ws_masker_free(own.masker);
    return status;
}

[[nodiscard]] static int load(const char *models, void **state, ws_error *error) {
    ws_network *network = nullptr;
    WS_TRY(ws_voice_network_load(models, &network, error));
    *state = network;
    return 0;
}

static void unload(void *network) {
    ws_network_free(network);
}

const ws_separation ws_network_separation = {
    .name = "network", .load = load, .unload = unload, .track = track, .split = split};
