/* The stream of the public API: samples -> 16 kHz mono -> the voice network -> the identifier. */
#include <whosings/stream.h>

#include "api/analyser.h"
#include "audio/narrower.h"
#include "singer/live_identifier.h"
#include "voice/network_separation.h"
#include "voice/voice_stream.h"

struct whosings_stream {
    whosings_stream_settings live;
    double threshold;
    whosings *context;
    ws_live_identifier *identifier; /* null unless segments are wanted */
    ws_voice_stream *voice;
    ws_narrower narrower;
    bool has_ended;
};

[[nodiscard]] static int take_turn(void *context, double start_s, double end_s,
                                   const ws_guess *guess, int voice, ws_error *) {
    const whosings_stream *stream = context;
    const whosings_segment segment =
        ws_segment_of(&stream->context->singers, stream->threshold, start_s, end_s, guess, voice);
    stream->live.segment(stream->live.context, &segment);
    return 0;
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    const whosings_stream *stream = context;
    if (stream->live.pitch) {
        const whosings_pitch pitch = {(double)frame->index * WS_VOICE_HOP_S,
                                      ws_frame_is_voiced(frame) ? frame->pitch_hz : 0,
                                      frame->confidence};
        stream->live.pitch(stream->live.context, &pitch);
    }
    if (!stream->identifier) {
        return 0;
    }
    const ws_frame_sink next = ws_live_identifier_sink(stream->identifier);
    return next.take(next.context, frame, error);
}

[[nodiscard]] static int open_identifier(whosings_stream *stream, ws_error *error) {
    whosings *context = stream->context;
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_TRY(ws_api_call_begin(&call, context, nullptr, error));
    stream->threshold = call.threshold;
    WS_TRY(ws_context_load_singers(context, error));
    WS_TRY(ws_require_singers(context->store, context->singers.names.count,
                              context->singers.silent_count, error));
    return ws_live_identifier_new(context->singers.gallery, (ws_turn_sink){take_turn, stream},
                                  &stream->identifier, error);
}

[[nodiscard]] static int check_settings(const whosings *context,
                                        const whosings_stream_settings *live, ws_error *error) {
    if (context->classifier_method || !context->separation->needs_network) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "a stream takes only the default method and separation");
    }
    if (live->sample_rate < WS_MIN_SAMPLE_RATE || live->sample_rate > WS_MAX_SAMPLE_RATE ||
        live->channel_count < 1 || live->channel_count > WS_MAX_CHANNELS) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "a stream takes %d to %d Hz and 1 to %d channels, not %d Hz and %d",
                       WS_MIN_SAMPLE_RATE, WS_MAX_SAMPLE_RATE, WS_MAX_CHANNELS, live->sample_rate,
                       live->channel_count);
    }
    return 0;
}

[[nodiscard]] static int open_parts(whosings_stream *stream, const whosings_settings *settings,
                                    ws_error *error) {
    const bool wants_names = stream->live.segment;
    whosings_settings needed = settings ? *settings : (whosings_settings){};
    needed.database = wants_names ? needed.database : nullptr;
    WS_TRY(whosings_open(&needed, &stream->context, error));
    WS_TRY(check_settings(stream->context, &stream->live, error));
    WS_TRY(wants_names ? open_identifier(stream, error) : 0);
    ws_separator separator;
    WS_TRY(ws_models_separator(&stream->context->models, stream->context->separation, &separator,
                               error));
    return ws_voice_stream_new(separator.network, wants_names ? WS_VOICED_MASKS : WS_NO_MASKS,
                               (ws_frame_sink){take_frame, stream}, &stream->voice, error);
}

int whosings_stream_open(const whosings_settings *settings, const whosings_stream_settings *live,
                         whosings_stream **result, whosings_error *error) {
    *result = nullptr;
    whosings_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return ws_fail_memory(error);
    }
    stream->live = *live;
    stream->narrower = ws_narrower_make(true);
    const int status = open_parts(stream, settings, error);
    if (status) {
        whosings_stream_close(stream);
        return status;
    }
    *result = stream;
    return 0;
}

[[nodiscard]] static int hear(whosings_stream *stream, const ws_block *block, bool is_last,
                              ws_error *error) {
    const ws_floats *mono = &stream->narrower.mono;
    WS_TRY(ws_narrower_take(&stream->narrower, block, is_last, error));
    return ws_voice_stream_feed(stream->voice, mono->items, mono->count, error);
}

[[nodiscard]] static int hear_all(whosings_stream *stream, ws_decoder *decoder, ws_error *error) {
    for (;;) {
        ws_block block;
        WS_TRY(ws_decoder_next(decoder, &block, error));
        if (!block.frame_count) {
            return 0;
        }
        WS_TRY(hear(stream, &block, false, error));
    }
}

[[nodiscard]] static int check_is_running(const whosings_stream *stream, ws_error *error) {
    return stream->has_ended ? ws_fail(error, WHOSINGS_ERROR_USAGE, "the stream has ended") : 0;
}

int whosings_stream_feed(whosings_stream *stream, const float *samples, size_t frame_count,
                         whosings_error *error) {
    WS_TRY(check_is_running(stream, error));
    ws_input input = ws_input_from_samples("the stream", samples, frame_count);
    input.sample_rate = stream->live.sample_rate;
    input.channel_count = stream->live.channel_count;
    ws_decoder *decoder = nullptr;
    int status = ws_decoder_open(&input, &decoder, error);
    status = status || !frame_count ? status : hear_all(stream, decoder, error);
    ws_decoder_close(decoder);
    stream->has_ended = status != 0;
    return status;
}

int whosings_stream_finish(whosings_stream *stream, whosings_error *error) {
    WS_TRY(check_is_running(stream, error));
    stream->has_ended = true;
    WS_TRY(hear(stream, &(ws_block){}, true, error));
    WS_TRY(ws_voice_stream_finish(stream->voice, error));
    return stream->identifier ? ws_live_identifier_finish(stream->identifier, error) : 0;
}

void whosings_stream_close(whosings_stream *stream) {
    if (stream) {
        ws_voice_stream_free(stream->voice);
        ws_live_identifier_free(stream->identifier);
        whosings_close(stream->context);
        ws_narrower_free(&stream->narrower);
        free(stream);
    }
}
