#include "voice/network_separation.h"

#include "voice/block_reader.h"
#include "voice/tiles.h"
#include "voice/voice_stream.h"

typedef struct {
    ws_voice_stream *stream;
    ws_masker *masker;
} hearing;

[[nodiscard]] static int take_sound(void *context, const float *frames, size_t frame_count,
                                    const float *mono, size_t mono_count, ws_error *error) {
    const hearing *own = context;
    if (own->masker) {
        WS_TRY(ws_masker_feed(own->masker, frames, frame_count, error));
    }
    return ws_voice_stream_feed(own->stream, mono, mono_count, error);
}

[[nodiscard]] static int listen(const ws_voice_run *wanted, ws_error *error) {
    if (ws_tiles_can_help(wanted)) {
        return ws_run_in_tiles(wanted, error);
    }
    hearing own = {.masker = wanted->masker};
    WS_TRY(ws_voice_stream_new(wanted->network, wanted->masks, wanted->frames, &own.stream, error));
    int status = ws_read_blocks(wanted->reader, take_sound, &own, error);
    status = status ? status : ws_voice_stream_finish(own.stream, error);
    ws_voice_stream_free(own.stream);
    return status;
}

int ws_run_voice_network(const ws_network *network, ws_reader *reader, ws_masks masks,
                         ws_frame_sink sink, ws_error *error) {
    return listen(&(ws_voice_run){network, reader, masks, sink, nullptr, true}, error);
}

[[nodiscard]] static int track(const ws_network *network, ws_reader *reader, ws_frame_sink frames,
                               ws_error *error) {
    return ws_run_voice_network(network, reader, WS_NO_MASKS, frames, error);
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

[[nodiscard]] static int split(const ws_network *network, ws_reader *reader, const ws_split *wanted,
                               ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    masking own = {.frames = wanted->frames};
    WS_TRY(
        ws_masker_new(info->sample_rate, info->channel_count, wanted->stems, &own.masker, error));
    const ws_masks masks = wanted->is_gated ? WS_VOICED_MASKS : WS_ALL_MASKS;
    int status = listen(
        &(ws_voice_run){
            network, reader, masks, {mask_frame, &own}, own.masker, wanted->needs_spectra},
        error);
    status = status ? status : ws_masker_finish(own.masker, error);
    ws_masker_free(own.masker);
    return status;
}

const ws_separation ws_network_separation = {
    .name = "network", .needs_network = true, .track = track, .split = split};
