#include "audio/writer.h"

#include "audio/resampler.h"
#include "base/array.h"
#include "base/background.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <math.h>
#include <stdcountof.h>

constexpr int BUFFER_SIZE = 1 << 16;
constexpr int MAX_FLAC_CHANNELS = 8;
constexpr int MAX_FLAC_RATE = 655350;
constexpr int PACKET_FRAMES = 4096;
constexpr int BATCH_COUNT = 8;      /* that may wait for a thread of the writer's own */
constexpr int BATCH_SIZE = 1 << 16; /* samples */

static const struct {
    const char *container;
    enum AVCodecID codec;
    enum AVSampleFormat sample_format;
} FORMATS[] = {
    [WS_AUDIO_WAV_FLOAT] = {"wav", AV_CODEC_ID_PCM_F32LE, AV_SAMPLE_FMT_FLT},
    [WS_AUDIO_WAV_16] = {"wav", AV_CODEC_ID_PCM_S16LE, AV_SAMPLE_FMT_S16},
    [WS_AUDIO_FLAC_16] = {"flac", AV_CODEC_ID_FLAC, AV_SAMPLE_FMT_S16},
    [WS_AUDIO_FLAC_24] = {"flac", AV_CODEC_ID_FLAC, AV_SAMPLE_FMT_S32},
    [WS_AUDIO_MP3_PREVIEW] = {"mp3", AV_CODEC_ID_MP3, AV_SAMPLE_FMT_FLTP},
    [WS_AUDIO_MP3] = {"mp3", AV_CODEC_ID_MP3, AV_SAMPLE_FMT_FLTP},
};

const ws_audio_file_kind *ws_audio_file_kind_at(size_t index) {
    static const ws_audio_file_kind kinds[] = {
        {".wav", WS_AUDIO_WAV_FLOAT}, {".flac", WS_AUDIO_FLAC_24}, {".mp3", WS_AUDIO_MP3}};
    return index < countof(kinds) ? &kinds[index] : nullptr;
}

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t written_byte;
#else
typedef uint8_t written_byte;
#endif

struct ws_writer {
    ws_writer_settings settings; /* of the file */
    int given_rate, given_channel_count;
    ws_resampler resampler;
    ws_floats folded, resampled;
    FILE *stream;
    AVIOContext *io;
    AVFormatContext *format;
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    size_t filled; /* frames waiting in `frame` */
    int64_t frames_sent;
    int64_t offset;
    int64_t size;
    ws_background background;
    ws_floats batches[BATCH_COUNT]; /* a ring */
    size_t full_count;
};

[[nodiscard]] static int write_batch(void *context, size_t index, ws_error *error);

static int write_bytes(void *opaque, written_byte *bytes, int count) {
    ws_writer *writer = opaque;
    writer->offset += count;
    writer->size = WS_MAX(writer->size, writer->offset);
    return fwrite(bytes, 1, (size_t)count, writer->stream) == (size_t)count ? count
                                                                            : AVERROR(errno);
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence) {
    ws_writer *writer = opaque;
    if (whence != SEEK_SET) {
        return whence == AVSEEK_SIZE ? writer->size : AVERROR(EINVAL);
    }
    writer->offset = offset;
    return fseeko(writer->stream, offset, SEEK_SET) ? AVERROR(errno) : offset;
}

[[nodiscard]] static int check(const ws_writer *writer, int result, ws_error *error) {
    if (result == AVERROR(ENOMEM)) {
        return ws_fail_memory(error);
    }
    return result >= 0 ? 0
                       : ws_fail(error, WHOSINGS_ERROR_OUTPUT, "%s cannot be written: %s",
                                 writer->settings.name, av_err2str(result));
}

/* One channel is mono and two are stereo, but more are not guessed at. */
static AVChannelLayout layout_of(const ws_writer_settings *settings) {
    AVChannelLayout layout = {.order = AV_CHANNEL_ORDER_UNSPEC,
                              .nb_channels = settings->channel_count};
    if (settings->speakers) {
        av_channel_layout_from_mask(&layout, settings->speakers);
    } else if (settings->channel_count <= 2) {
        av_channel_layout_default(&layout, settings->channel_count);
    }
    return layout;
}

[[nodiscard]] static int open_codec(ws_writer *writer, ws_error *error) {
    const ws_writer_settings *settings = &writer->settings;
    const AVCodec *encoder = avcodec_find_encoder(FORMATS[settings->format].codec);
    WS_TRY(check(writer, encoder ? 0 : AVERROR_ENCODER_NOT_FOUND, error));
    AVCodecContext *codec = writer->codec = avcodec_alloc_context3(encoder);
    AVFrame *frame = writer->frame = av_frame_alloc();
    writer->packet = av_packet_alloc();
    if (!codec || !frame || !writer->packet) {
        return ws_fail_memory(error);
    }
    frame->format = codec->sample_fmt = FORMATS[settings->format].sample_format;
    frame->sample_rate = codec->sample_rate = settings->sample_rate;
    codec->time_base = (AVRational){1, settings->sample_rate};
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
    frame->ch_layout = codec->ch_layout = layout_of(settings);
    if (settings->format == WS_AUDIO_FLAC_16) {
        /* Fixed predictors: several times faster than the default, and a little larger. */
        codec->compression_level = 0;
        codec->frame_size = PACKET_FRAMES;
    } else if (settings->format == WS_AUDIO_FLAC_24) {
        codec->bits_per_raw_sample = 24;
    } else if (settings->format == WS_AUDIO_MP3) {
        /* LAME's -V2. */
        codec->flags |= AV_CODEC_FLAG_QSCALE;
        codec->global_quality = 2 * FF_QP2LAMBDA;
    } else if (settings->format == WS_AUDIO_MP3_PREVIEW) {
        /* LAME's fast setting takes half the time. */
        codec->compression_level = 7;
    }
    WS_TRY(check(writer, avcodec_open2(codec, encoder, nullptr), error));
    frame->nb_samples = codec->frame_size ? codec->frame_size : PACKET_FRAMES;
    return check(writer, av_frame_get_buffer(frame, 0), error);
}

[[nodiscard]] static int open_container(ws_writer *writer, ws_error *error) {
    const char *container = FORMATS[writer->settings.format].container;
    WS_TRY(check(writer,
                 avformat_alloc_output_context2(&writer->format, nullptr, container, nullptr),
                 error));
    AVStream *stream = avformat_new_stream(writer->format, nullptr);
    unsigned char *buffer = stream ? av_malloc(BUFFER_SIZE) : nullptr;
    if (buffer) {
        writer->io =
            avio_alloc_context(buffer, BUFFER_SIZE, 1, writer, nullptr, write_bytes, seek_bytes);
    }
    if (!buffer || !writer->io) {
        av_free(buffer);
        return ws_fail_memory(error);
    }
    writer->format->pb = writer->io;
    writer->format->flags |= AVFMT_FLAG_BITEXACT;
    writer->format->metadata_header_padding = 0;
    if (strcmp(container, "wav") == 0) {
        WS_TRY(check(writer, av_opt_set(writer->format->priv_data, "rf64", "auto", 0), error));
    }
    stream->time_base = writer->codec->time_base;
    WS_TRY(check(writer, avcodec_parameters_from_context(stream->codecpar, writer->codec), error));
    return check(writer, avformat_write_header(writer->format, nullptr), error);
}

/* The lowest of MP3's rates that loses nothing, or else its highest. Not every browser plays the
 * lowest three. */
static int mp3_rate(const ws_writer_settings *settings) {
    static const int rates[] = {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000};
    size_t i = settings->format == WS_AUDIO_MP3_PREVIEW ? 3 : 0;
    while (i + 1 < countof(rates) && rates[i] < settings->sample_rate) {
        i++;
    }
    return rates[i];
}

[[nodiscard]] static int choose_shape(ws_writer *writer, ws_error *error) {
    ws_writer_settings *settings = &writer->settings;
    writer->given_rate = settings->sample_rate;
    writer->given_channel_count = settings->channel_count;
    const enum AVCodecID codec = FORMATS[settings->format].codec;
    if (codec == AV_CODEC_ID_MP3) {
        settings->sample_rate = mp3_rate(settings);
        settings->channel_count = settings->channel_count == 2 ? 2 : 1;
        settings->speakers = 0;
    }
    writer->resampler =
        (ws_resampler){settings->sample_rate, .channel_count = settings->channel_count};
    return codec == AV_CODEC_ID_FLAC && (settings->channel_count > MAX_FLAC_CHANNELS ||
                                         settings->sample_rate > MAX_FLAC_RATE)
               ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "%s cannot be written: FLAC holds at most %d channels and %d Hz; use WAV",
                         settings->name, MAX_FLAC_CHANNELS, MAX_FLAC_RATE)
               : 0;
}

int ws_writer_open(FILE *stream, const ws_writer_settings *settings, ws_writer **result,
                   ws_error *error) {
    *result = nullptr;
    WS_OWNED(ws_writer) *writer = calloc(1, sizeof *writer);
    if (!writer) {
        return ws_fail_memory(error);
    }
    writer->settings = *settings;
    writer->stream = stream;
    WS_TRY(choose_shape(writer, error));
    WS_TRY(open_codec(writer, error));
    WS_TRY(open_container(writer, error));
    if (settings->has_own_thread) {
        ws_background_open(&writer->background, write_batch, writer);
    }
    *result = WS_TAKE(writer);
    return 0;
}

void ws_writer_free(ws_writer *writer) {
    if (!writer) {
        return;
    }
    ws_background_close(&writer->background);
    for (size_t i = 0; i < BATCH_COUNT; i++) {
        free(writer->batches[i].items);
    }
    ws_resampler_free(&writer->resampler);
    free(writer->folded.items);
    free(writer->resampled.items);
    avformat_free_context(writer->format);
    if (writer->io) {
        av_freep(&writer->io->buffer);
    }
    avio_context_free(&writer->io);
    avcodec_free_context(&writer->codec);
    av_frame_free(&writer->frame);
    av_packet_free(&writer->packet);
    free(writer);
}

/* With `frame` null, drains the encoder. */
[[nodiscard]] static int encode(ws_writer *writer, const AVFrame *frame, ws_error *error) {
    int result = avcodec_send_frame(writer->codec, frame);
    while (result >= 0) {
        result = avcodec_receive_packet(writer->codec, writer->packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) {
            return 0;
        }
        if (result >= 0) {
            av_packet_rescale_ts(writer->packet, writer->codec->time_base,
                                 writer->format->streams[0]->time_base);
            result = av_write_frame(writer->format, writer->packet);
        }
    }
    return check(writer, result, error);
}

[[nodiscard]] static int send_filled(ws_writer *writer, ws_error *error) {
    writer->frame->nb_samples = (int)writer->filled;
    writer->frame->pts = writer->frames_sent;
    writer->frames_sent += (int64_t)writer->filled;
    writer->filled = 0;
    WS_TRY(encode(writer, writer->frame, error));
    return check(writer, av_frame_make_writable(writer->frame), error);
}

static void fill(ws_writer *writer, const float *frames, size_t frame_count) {
    const size_t channel_count = (size_t)writer->settings.channel_count;
    const size_t count = frame_count * channel_count;
    uint8_t **data = writer->frame->extended_data;
    if (writer->frame->format == AV_SAMPLE_FMT_S16) {
        int16_t *target = (int16_t *)data[0] + writer->filled * channel_count;
        for (size_t i = 0; i < count; i++) {
            const float scaled = frames[i] * 32768;
            target[i] = (int16_t)lrintf(WS_MAX(WS_MIN(scaled, 32767.0F), -32768.0F));
        }
    } else if (writer->frame->format == AV_SAMPLE_FMT_S32) {
        int32_t *target = (int32_t *)data[0] + writer->filled * channel_count;
        for (size_t i = 0; i < count; i++) {
            const float scaled = frames[i] * 0x1p23F;
            target[i] = 256 * (int32_t)lrintf(WS_MAX(WS_MIN(scaled, 0x1p23F - 1), -0x1p23F));
        }
    } else if (writer->frame->format == AV_SAMPLE_FMT_FLT) {
        memcpy((float *)data[0] + writer->filled * channel_count, frames, count * sizeof *frames);
    } else {
        for (size_t i = 0; i < count; i++) {
            ((float *)data[i % channel_count])[writer->filled + i / channel_count] = frames[i];
        }
    }
    writer->filled += frame_count;
}

[[nodiscard]] static int write_frames(ws_writer *writer, const float *frames, size_t frame_count,
                                      ws_error *error) {
    const size_t capacity = (size_t)writer->frame->nb_samples;
    while (frame_count) {
        const size_t count = WS_MIN(frame_count, capacity - writer->filled);
        fill(writer, frames, count);
        frames += count * (size_t)writer->settings.channel_count;
        frame_count -= count;
        if (writer->filled == capacity) {
            WS_TRY(send_filled(writer, error));
        }
    }
    return 0;
}

[[nodiscard]] static int write_batch(void *context, size_t index, ws_error *error) {
    ws_writer *writer = context;
    ws_floats *batch = &writer->batches[index % BATCH_COUNT];
    const size_t frame_count = batch->count / (size_t)writer->settings.channel_count;
    batch->count = 0;
    return write_frames(writer, batch->items, frame_count, error);
}

/* Hands on the batch being filled, and waits until at most `most_waiting` are unwritten. */
[[nodiscard]] static int hand_on(ws_writer *writer, size_t most_waiting, ws_error *error) {
    const size_t count = ++writer->full_count;
    ws_background_allow(&writer->background, count);
    return ws_background_wait(&writer->background, count - WS_MIN(count, most_waiting), error);
}

[[nodiscard]] static int pass_on(ws_writer *writer, const float *frames, size_t frame_count,
                                 ws_error *error) {
    if (!writer->settings.has_own_thread) {
        return write_frames(writer, frames, frame_count, error);
    }
    const size_t count = frame_count * (size_t)writer->settings.channel_count;
    ws_floats *batch = &writer->batches[writer->full_count % BATCH_COUNT];
    WS_TRY(ws_array_append(batch, frames, count, error));
    return batch->count >= BATCH_SIZE ? hand_on(writer, BATCH_COUNT - 1, error) : 0;
}

[[nodiscard]] static int pass_on_resampled(ws_writer *writer, ws_error *error) {
    const size_t frame_count = writer->resampled.count / (size_t)writer->settings.channel_count;
    writer->resampled.count = 0;
    return pass_on(writer, writer->resampled.items, frame_count, error);
}

int ws_writer_write(ws_writer *writer, const float *frames, size_t frame_count, ws_error *error) {
    if (writer->given_channel_count != writer->settings.channel_count) {
        const size_t group = (size_t)writer->given_channel_count;
        writer->folded.count = 0;
        WS_TRY(ws_array_append(&writer->folded, nullptr, frame_count, error));
        for (size_t i = 0; i < frame_count * group; i++) {
            writer->folded.items[i / group] += frames[i] / (float)group;
        }
        frames = writer->folded.items;
    }
    if (writer->given_rate == writer->settings.sample_rate) {
        return pass_on(writer, frames, frame_count, error);
    }
    WS_TRY(ws_resampler_push(&writer->resampler, frames, frame_count, writer->given_rate,
                             &writer->resampled, error));
    return pass_on_resampled(writer, error);
}

int ws_writer_finish(ws_writer *writer, ws_error *error) {
    WS_TRY(ws_resampler_flush(&writer->resampler, &writer->resampled, error));
    WS_TRY(pass_on_resampled(writer, error));
    WS_TRY(writer->settings.has_own_thread ? hand_on(writer, 0, error) : 0);
    if (writer->filled) {
        WS_TRY(send_filled(writer, error));
    }
    WS_TRY(encode(writer, nullptr, error));
    WS_TRY(check(writer, av_write_trailer(writer->format), error));
    /* A memory stream ends where it stands, and the header was written last. */
    WS_TRY(
        check(writer, seek_bytes(writer, writer->size, SEEK_SET) < 0 ? AVERROR(errno) : 0, error));
    return check(writer, fflush(writer->stream) ? AVERROR(errno) : 0, error);
}

int ws_write_audio(FILE *stream, const ws_writer_settings *settings, const float *frames,
                   size_t frame_count, ws_error *error) {
    WS_OWNED(ws_writer) *writer = nullptr;
    WS_TRY(ws_writer_open(stream, settings, &writer, error));
    WS_TRY(ws_writer_write(writer, frames, frame_count, error));
    return ws_writer_finish(writer, error);
}
