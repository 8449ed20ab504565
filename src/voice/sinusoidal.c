#include "voice/sinusoidal.h"

#include "voice/block_reader.h"
#include "voice/sinusoidal_synthesis.h"
#include "voice/sinusoidal_transcriber.h"

typedef struct {
    ws_tracker *tracker;
    ws_synthesis *synthesis; /* Null unless stems are wanted */
    ws_frame_sink frames;
} stages;

[[nodiscard]] static int take_sound(void *context, const float *frames, size_t frame_count,
                                    const float *mono, size_t mono_count, ws_error *error) {
    const stages *own = context;
    WS_TRY(own->synthesis ? ws_synthesis_feed(own->synthesis, frames, frame_count, error) : 0);
    return ws_tracker_feed(own->tracker, mono, mono_count, error);
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    const stages *own = context;
    const float pitch_hz = ws_frame_is_voiced(frame) ? frame->pitch_hz : 0;
    WS_TRY(own->synthesis ? ws_synthesis_add_pitch(own->synthesis, pitch_hz, error) : 0);
    return own->frames.take ? own->frames.take(own->frames.context, frame, error) : 0;
}

[[nodiscard]] static int transcribe(stages *own, ws_reader *reader, ws_error *error) {
    int status = ws_tracker_new((ws_frame_sink){take_frame, own}, &own->tracker, error);
    status = status ? status : ws_read_blocks(reader, take_sound, own, error);
    status = status ? status : ws_tracker_finish(own->tracker, error);
    ws_tracker_free(own->tracker);
    return status;
}

[[nodiscard]] static int track(const ws_network *, ws_reader *reader, ws_frame_sink frames,
                               ws_error *error) {
    return transcribe(&(stages){.frames = frames}, reader, error);
}

[[nodiscard]] static int split(const ws_network *, ws_reader *reader, const ws_split *wanted,
                               ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    stages own = {.frames = wanted->frames};
    int status = ws_synthesis_new(info->sample_rate, info->channel_count, wanted->stems,
                                  &own.synthesis, error);
    status = status ? status : transcribe(&own, reader, error);
    status = status ? status : ws_synthesis_finish(own.synthesis, error);
    ws_synthesis_free(own.synthesis);
    return status;
}

const ws_separation ws_sinusoidal_separation = {
    .name = "sinusoidal", .track = track, .split = split};
