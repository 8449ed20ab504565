#include "audio/decoder.h"

#include "audio/timeline.h"
#include "kernels/dsp_kernels.h"

#include <libavcodec/avcodec.h>
#include <math.h>

constexpr int SAMPLES_BLOCK_FRAMES = 4096;
/* A recorded radio stream starts inside a frame, and rare kinds of tag reach the decoder. */
constexpr int MP3_STRAY_PACKETS = 3;
/* Allows floats on the scale of 32-bit integers, and keeps the power in a spectrum finite. */
constexpr float MAX_SAMPLE = 5e9F;
constexpr double MAX_LENGTH_S = WS_MAX_HOURS * 3600.0;

struct ws_decoder {
    const ws_input *input;
    const ws_dsp_kernels *kernels;
    ws_demuxer demuxer;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    ws_floats planes;
    size_t next_frame; /* of a samples input */
    ws_timeline timeline;
    bool holds_frame;    /* which is not handed on yet */
    size_t silence_owed; /* in frames of sound, before that one */
    double decoded_s;
    size_t bad_packet_count;
    size_t bad_sample_count;
    bool is_draining;
    bool is_cut_short;
};

[[nodiscard]] static int check_shape(const ws_decoder *decoder, int sample_rate, int channel_count,
                                     ws_error *error) {
    if (sample_rate < WS_MIN_SAMPLE_RATE || sample_rate > WS_MAX_SAMPLE_RATE) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s has a sample rate of %d Hz, outside the limits of %d to %d Hz",
                       decoder->input->name, sample_rate, WS_MIN_SAMPLE_RATE, WS_MAX_SAMPLE_RATE);
    }
    if (channel_count < 1 || channel_count > WS_MAX_CHANNELS) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s has %d channels, outside the limits of 1 to %d", decoder->input->name,
                       channel_count, WS_MAX_CHANNELS);
    }
    return 0;
}

[[nodiscard]] static int fail_too_long(const ws_input *input, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT,
                   "%s is longer than the limit of %d hours; --end chooses a part of it",
                   input->name, WS_MAX_HOURS);
}

bool ws_decoder_runs_past(const ws_decoder *decoder, double time_s) {
    const ws_input *input = decoder->input;
    const bool ends_in_time = input->part.end_s > 0 && input->part.end_s <= time_s;
    return !input->is_live && !ends_in_time && ws_demuxer_is_longer(&decoder->demuxer, time_s);
}

[[nodiscard]] static int open_codec(ws_decoder *decoder, ws_error *error) {
    WS_TRY(ws_demuxer_open(&decoder->demuxer, decoder->input, error));
    const AVStream *stream = decoder->demuxer.stream;
    const AVCodecParameters *parameters = stream->codecpar;
    if (parameters->sample_rate && parameters->ch_layout.nb_channels) {
        WS_TRY(check_shape(decoder, parameters->sample_rate, parameters->ch_layout.nb_channels,
                           error));
    }
    if (ws_decoder_runs_past(decoder, MAX_LENGTH_S)) {
        return fail_too_long(decoder->input, error);
    }
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    decoder->codec = avcodec_alloc_context3(codec);
    decoder->packet = av_packet_alloc();
    decoder->frame = av_frame_alloc();
    if (!decoder->codec || !decoder->packet || !decoder->frame ||
        avcodec_parameters_to_context(decoder->codec, parameters) < 0) {
        return ws_fail_memory(error);
    }
    decoder->codec->pkt_timebase = stream->time_base;
    decoder->codec->thread_count = 1;
    if (!codec || avcodec_open2(decoder->codec, codec, nullptr) < 0) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has audio (%s) that cannot be decoded",
                       decoder->input->name, avcodec_get_name(parameters->codec_id));
    }
    return 0;
}

int ws_decoder_open(const ws_input *input, ws_decoder **result, ws_error *error) {
    *result = nullptr;
    ws_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        return ws_fail_memory(error);
    }
    decoder->input = input;
    decoder->kernels = ws_dsp_kernels_for(ws_isa_best());
    const int status = input->kind == WS_INPUT_SAMPLES ? 0 : open_codec(decoder, error);
    if (status) {
        ws_decoder_close(decoder);
        return status;
    }
    *result = decoder;
    return 0;
}

void ws_decoder_close(ws_decoder *decoder) {
    if (!decoder) {
        return;
    }
    av_frame_free(&decoder->frame);
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    ws_demuxer_close(&decoder->demuxer);
    free(decoder->planes.items);
    free(decoder);
}

/* Inlined with a constant stride for the common layouts, so that they are vectorised. */
[[gnu::always_inline]] static inline void convert(enum AVSampleFormat format, const void *source,
                                                  size_t stride, size_t count,
                                                  float *restrict target) {
#define CONVERT(type, zero, scale)                                                                 \
    for (size_t i = 0; i < count; i++) {                                                           \
        target[i] = ((float)((const type *)source)[i * stride] - (zero)) * (scale);                \
    }                                                                                              \
    break
    switch (format) {
    case AV_SAMPLE_FMT_U8:
        CONVERT(uint8_t, 128.0F, 0x1p-7F);
    case AV_SAMPLE_FMT_S16:
        CONVERT(int16_t, 0.0F, 0x1p-15F);
    case AV_SAMPLE_FMT_S32:
        CONVERT(int32_t, 0.0F, 0x1p-31F);
    case AV_SAMPLE_FMT_S64:
        CONVERT(int64_t, 0.0F, 0x1p-63F);
    case AV_SAMPLE_FMT_DBL:
        CONVERT(double, 0.0F, 1.0F);
    default:
        CONVERT(float, 0.0F, 1.0F);
    }
#undef CONVERT
}

/* Fills the channels of a block whose shape is set, from data laid out as in an AVFrame, or
 * with silence if that is null. */
[[nodiscard]] static int fill_block(ws_decoder *decoder, enum AVSampleFormat format,
                                    const uint8_t *const *data, ws_block *block, ws_error *error) {
    WS_TRY(check_shape(decoder, block->sample_rate, block->channel_count, error));
    const size_t count = block->frame_count;
    const size_t channel_count = (size_t)block->channel_count;
    WS_TRY(ws_array_reserve(&decoder->planes, count * channel_count, error));
    const enum AVSampleFormat type = av_get_packed_sample_fmt(format);
    const size_t sample_size = (size_t)av_get_bytes_per_sample(format);
    const bool is_planar = av_sample_fmt_is_planar(format) || channel_count == 1;
    for (size_t c = 0; c < channel_count; c++) {
        float *plane = block->channels[c] = decoder->planes.items + c * count;
        const float *floats = plane;
        if (!data) {
            memset(plane, 0, count * sizeof *plane);
        } else if (is_planar && type == AV_SAMPLE_FMT_FLT) {
            floats = (const float *)data[c];
        } else if (is_planar) {
            convert(type, data[c], 1, count, plane);
        } else if (channel_count == 2) {
            convert(type, data[0] + c * sample_size, 2, count, plane);
        } else {
            convert(type, data[0] + c * sample_size, channel_count, count, plane);
        }
        if (type == AV_SAMPLE_FMT_FLT || type == AV_SAMPLE_FMT_DBL) {
            decoder->bad_sample_count += decoder->kernels->clean(floats, count, MAX_SAMPLE, plane);
        }
    }
    const bool is_too_long = !decoder->input->is_live && decoder->decoded_s > MAX_LENGTH_S;
    decoder->decoded_s += (double)count / block->sample_rate;
    return is_too_long ? fail_too_long(decoder->input, error) : 0;
}

[[nodiscard]] static int next_samples(ws_decoder *decoder, ws_block *block, ws_error *error) {
    const ws_input *input = decoder->input;
    WS_TRY(ws_check_cancel(input->cancel, error));
    block->sample_rate = input->sample_rate;
    block->channel_count = input->channel_count;
    block->speakers = 0;
    block->frame_count = WS_MIN(input->frame_count - decoder->next_frame, SAMPLES_BLOCK_FRAMES);
    if (!block->frame_count) {
        return 0;
    }
    const uint8_t *data =
        (const uint8_t *)(input->samples + decoder->next_frame * (size_t)input->channel_count);
    decoder->next_frame += block->frame_count;
    return fill_block(decoder, AV_SAMPLE_FMT_FLT, &data, block, error);
}

/* A packet that the codec refuses is skipped, and counted. */
[[nodiscard]] static int note_result(ws_decoder *decoder, int result, ws_error *error) {
    if (result == AVERROR(ENOMEM)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is damaged, or memory ran out",
                       decoder->input->name);
    }
    decoder->bad_packet_count += result < 0;
    return 0;
}

[[nodiscard]] static int feed_codec(ws_decoder *decoder, ws_error *error) {
    WS_TRY(ws_demuxer_next(&decoder->demuxer, decoder->packet, &decoder->is_draining, error));
    if (decoder->is_draining) {
        return note_result(decoder, avcodec_send_packet(decoder->codec, nullptr), error);
    }
    /* The codec would take an empty packet for the end. */
    return decoder->packet->size
               ? note_result(decoder, avcodec_send_packet(decoder->codec, decoder->packet), error)
               : 0;
}

[[nodiscard]] static int hold_frame(ws_decoder *decoder, ws_error *error) {
    const double silence_s = ws_timeline_silence_s(&decoder->timeline, &decoder->demuxer,
                                                   decoder->frame, decoder->decoded_s);
    if (silence_s > MAX_LENGTH_S) {
        return fail_too_long(decoder->input, error);
    }
    decoder->silence_owed = (size_t)llround(silence_s * decoder->frame->sample_rate);
    decoder->holds_frame = true;
    return 0;
}

/* The held frame, or some of the silence before it. */
[[nodiscard]] static int hand_on(ws_decoder *decoder, ws_block *block, ws_error *error) {
    const AVFrame *frame = decoder->frame;
    block->sample_rate = frame->sample_rate;
    block->channel_count = frame->ch_layout.nb_channels;
    block->speakers =
        frame->ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? frame->ch_layout.u.mask : 0;
    if (decoder->silence_owed) {
        WS_TRY(ws_check_cancel(decoder->input->cancel, error));
        block->frame_count = WS_MIN(decoder->silence_owed, SAMPLES_BLOCK_FRAMES);
        decoder->silence_owed -= block->frame_count;
        return fill_block(decoder, frame->format, nullptr, block, error);
    }
    decoder->holds_frame = false;
    block->frame_count = (size_t)frame->nb_samples;
    return fill_block(decoder, frame->format, (const uint8_t *const *)frame->extended_data, block,
                      error);
}

int ws_decoder_next(ws_decoder *decoder, ws_block *block, ws_error *error) {
    if (decoder->input->kind == WS_INPUT_SAMPLES) {
        return next_samples(decoder, block, error);
    }
    while (!decoder->holds_frame) {
        const int result = avcodec_receive_frame(decoder->codec, decoder->frame);
        if (result >= 0 && decoder->frame->nb_samples > 0) {
            WS_TRY(hold_frame(decoder, error));
            break;
        }
        if (result == AVERROR_EOF || (result < 0 && decoder->is_draining)) {
            const ws_timeline *timeline = &decoder->timeline;
            block->frame_count = 0;
            decoder->is_cut_short =
                ws_demuxer_was_cut_short(&decoder->demuxer, timeline->origin_s + timeline->lead_s,
                                         decoder->decoded_s - timeline->lead_s);
            return 0;
        }
        WS_TRY(result == AVERROR(EAGAIN) ? feed_codec(decoder, error)
                                         : note_result(decoder, result, error));
    }
    return hand_on(decoder, block, error);
}

const char *ws_decoder_damage(const ws_decoder *decoder) {
    const bool is_mp3 = decoder->codec && decoder->codec->codec_id == AV_CODEC_ID_MP3;
    if (decoder->bad_packet_count > (is_mp3 ? MP3_STRAY_PACKETS : decoder->is_cut_short)) {
        return "is damaged: some of it could not be decoded";
    }
    if (decoder->is_cut_short) {
        return "is cut short: its end is missing";
    }
    if (decoder->demuxer.surplus) {
        return decoder->demuxer.surplus == WS_SURPLUS_SAMPLES
                   ? "goes on past the length that its header states; all of it was read"
                   : "goes on past the length that its header states; the rest was not read";
    }
    return decoder->bad_sample_count ? "has samples that are not numbers; they count as silence"
                                     : nullptr;
}
