#include "audio/demuxer.h"

#include "audio/stray_tags.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

constexpr int BUFFER_SIZE = 1 << 16;
/* FFmpeg's probes give arbitrary bytes a score of 1, and a few frames of real audio 25. */
constexpr int MIN_PROBE_SCORE = 6;
constexpr int PROBE_SIZE = 1 << 20; /* FFmpeg's own */
constexpr int RF64_SIZE_AT = 20;
/* Above the padding that codecs add or drop. */
constexpr double DURATION_TOLERANCE_S = 0.25;
/* Programs that write WAV to a pipe state a size of about 2 or 4 GiB in place of "unknown". */
constexpr int64_t PLACEHOLDER_WAV_SIZE = 0x7fff0000;

/* FFmpeg does not pass on the size that a WAV or AIFF file states. */
static void read_stated_size(ws_demuxer *demuxer, const uint8_t *start) {
    if (memcmp(start, "RF64", 4) == 0 || memcmp(start, "BW64", 4) == 0) {
        demuxer->stated_size = (int64_t)AV_RL64(start + RF64_SIZE_AT);
        return;
    }
    const int64_t size = memcmp(start, "RIFF", 4) == 0   ? AV_RL32(start + 4)
                         : memcmp(start, "FORM", 4) == 0 ? AV_RB32(start + 4)
                                                         : 0;
    demuxer->stated_size = size < PLACEHOLDER_WAV_SIZE ? size : 0;
}

static int read_bytes(void *opaque, uint8_t *bytes, int capacity) {
    ws_demuxer *demuxer = opaque;
    size_t count;
    if (ws_source_read(demuxer->source, demuxer->offset, bytes, (size_t)capacity, &count,
                       &demuxer->source_error)) {
        return AVERROR(EIO);
    }
    if (demuxer->offset == 0 && count >= RF64_SIZE_AT + sizeof(int64_t)) {
        read_stated_size(demuxer, bytes);
    }
    demuxer->offset += (int64_t)count;
    return count ? (int)count : AVERROR_EOF;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence) {
    ws_demuxer *demuxer = opaque;
    if (whence == AVSEEK_SIZE) {
        int64_t size;
        return ws_source_size(demuxer->source, &size, &demuxer->source_error) ? AVERROR(EIO) : size;
    }
    if (whence != SEEK_SET || offset < 0) {
        return AVERROR(EINVAL);
    }
    demuxer->offset = offset;
    return offset;
}

/* Blames the source if it failed, and otherwise the content. */
[[nodiscard]] static int fail_reading(const ws_demuxer *demuxer, int result, const char *cause,
                                      ws_error *error) {
    if (demuxer->source_error.code) {
        return ws_fail(error, demuxer->source_error.code, "%s", demuxer->source_error.message);
    }
    /* Damaged sizes make FFmpeg report a lack of memory, and must not stop the other files. */
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s %s%s", demuxer->input->name, cause,
                   result == AVERROR(ENOMEM) ? ", or memory ran out" : "");
}

/* Looks past a tag, or cover art larger than the probe would make anything an MP3 file. */
static int probe(AVIOContext *io, const AVInputFormat **kind) {
    uint8_t head[10];
    const int size = avio_read(io, head, sizeof head);
    avio_seek(io, 0, SEEK_SET);
    const unsigned tag_size = (unsigned)ws_tag_size(head, size);
    return av_probe_input_buffer2(io, kind, "", nullptr, tag_size, tag_size + PROBE_SIZE);
}

[[nodiscard]] static int open_format(ws_demuxer *demuxer, ws_error *error) {
    const AVInputFormat *kind = nullptr;
    int result = probe(demuxer->io, &kind);
    if (result < MIN_PROBE_SCORE) {
        return fail_reading(demuxer, result,
                            demuxer->offset ? "is not audio in any known format" : "is empty",
                            error);
    }
    demuxer->format = avformat_alloc_context();
    if (!demuxer->format || !(demuxer->format->protocol_whitelist = av_strdup("none"))) {
        return ws_fail_memory(error);
    }
    demuxer->format->pb = demuxer->io;
    demuxer->format->flags |= AVFMT_FLAG_CUSTOM_IO;
    const bool is_live = demuxer->input->is_live;
    const bool is_wav = strcmp(kind->name, "wav") == 0;
    if (demuxer->stated_size && !is_live && (is_wav || strcmp(kind->name, "aiff") == 0)) {
        WS_TRY(ws_find_surplus(demuxer->source, &demuxer->surplus, error));
    }
    AVDictionary *options = nullptr;
    if (is_wav) {
        /* It holds back 32 packets to look for compressed audio in disguise. */
        demuxer->format->max_probe_packets = is_live ? 1 : demuxer->format->max_probe_packets;
        const bool runs_on =
            is_live || !demuxer->stated_size || demuxer->surplus == WS_SURPLUS_SAMPLES;
        if (av_dict_set_int(&options, "ignore_length", runs_on, 0) < 0) {
            return ws_fail_memory(error);
        }
    }
    result = avformat_open_input(&demuxer->format, "", kind, &options);
    av_dict_free(&options);
    if (result < 0) {
        return fail_reading(demuxer, result, "is not audio, or its header is damaged", error);
    }
    return 0;
}

/* The audio stream that is marked as the default, or else the first. */
static AVStream *find_audio(const AVFormatContext *format) {
    AVStream *first = nullptr;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
            if (stream->disposition & AV_DISPOSITION_DEFAULT) {
                return stream;
            }
            first = first ? first : stream;
        }
    }
    return first;
}

/* DTS from a CD is kept in WAV as if it were 16-bit samples. */
static bool may_be_disguised(const ws_demuxer *demuxer, const AVStream *stream) {
    return ws_demuxer_is_format(demuxer, "wav") && !demuxer->input->is_live &&
           stream->codecpar->codec_id == AV_CODEC_ID_PCM_S16LE;
}

[[nodiscard]] static int choose_stream(ws_demuxer *demuxer, ws_error *error) {
    AVFormatContext *format = demuxer->format;
    AVStream *stream = find_audio(format);
    if (stream && stream->duration > 0) {
        demuxer->stated_duration_s = (double)stream->duration * av_q2d(stream->time_base);
    } else if (format->nb_streams == 1 && format->duration > 0) {
        demuxer->stated_duration_s = (double)format->duration / AV_TIME_BASE;
        demuxer->duration_is_from_zero = true;
    }
    /* Looking ahead decodes video too, so it is kept for formats whose header does not tell. */
    int result = 0;
    if (!stream || !stream->codecpar->codec_id || (format->ctx_flags & AVFMTCTX_NOHEADER) ||
        may_be_disguised(demuxer, stream)) {
        result = avformat_find_stream_info(format, nullptr);
        stream = find_audio(format);
    }
    if (!stream) {
        return fail_reading(demuxer, result, "has no audio stream", error);
    }
    demuxer->stream = stream;
    return 0;
}

double ws_demuxer_leave_other_streams(ws_demuxer *demuxer) {
    double start_s = INFINITY;
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
        AVStream *other = demuxer->format->streams[i];
        if (other == demuxer->stream) {
            continue;
        }
        other->discard = AVDISCARD_ALL;
        if (other->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(other->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
            other->start_time != AV_NOPTS_VALUE) {
            start_s = fmin(start_s, (double)other->start_time * av_q2d(other->time_base));
        }
    }
    return start_s;
}

int ws_demuxer_open(ws_demuxer *demuxer, const ws_input *input, ws_error *error) {
    demuxer->input = input;
    WS_TRY(ws_source_open(input, &demuxer->source, error));
    unsigned char *buffer = av_malloc(BUFFER_SIZE);
    if (buffer) {
        demuxer->io =
            avio_alloc_context(buffer, BUFFER_SIZE, 0, demuxer, read_bytes, nullptr,
                               ws_source_can_seek(demuxer->source) ? seek_bytes : nullptr);
    }
    if (!demuxer->io) {
        av_free(buffer);
        return ws_fail_memory(error);
    }
    WS_TRY(open_format(demuxer, error));
    return choose_stream(demuxer, error);
}

void ws_demuxer_close(ws_demuxer *demuxer) {
    avformat_close_input(&demuxer->format);
    if (demuxer->io) {
        av_freep(&demuxer->io->buffer);
    }
    avio_context_free(&demuxer->io);
    ws_source_close(demuxer->source);
}

bool ws_demuxer_is_format(const ws_demuxer *demuxer, const char *name) {
    return strcmp(demuxer->format->iformat->name, name) == 0;
}

int ws_demuxer_next(ws_demuxer *demuxer, AVPacket *packet, bool *is_at_end, ws_error *error) {
    int result;
    do {
        av_packet_unref(packet);
        WS_TRY(ws_check_cancel(demuxer->input->cancel, error));
        result = av_read_frame(demuxer->format, packet);
    } while (result >= 0 && packet->stream_index != demuxer->stream->index);
    if (demuxer->source_error.code || result == AVERROR(ENOMEM)) {
        return fail_reading(demuxer, result, "is damaged", error);
    }
    if (ws_demuxer_is_format(demuxer, "mp3")) {
        ws_cut_leading_tags(packet, &demuxer->tag_bytes_owed);
    } else if (ws_demuxer_is_format(demuxer, "flac") && demuxer->io->eof_reached) {
        ws_cut_final_tag(packet);
    }
    *is_at_end = result < 0;
    demuxer->ended_early = result < 0 && result != AVERROR_EOF && !avio_feof(demuxer->io);
    return 0;
}

/* Ogg states no length, but each page states its own. */
static bool ends_inside_ogg_page(const ws_demuxer *demuxer) {
    constexpr int HEADER_SIZE = 27;
    constexpr int MAX_PAGE_SIZE = HEADER_SIZE + 255 * 256;
    unsigned char tail[MAX_PAGE_SIZE];
    const int64_t offset = WS_MAX(avio_size(demuxer->io) - MAX_PAGE_SIZE, 0);
    size_t size;
    if (ws_source_read(demuxer->source, offset, tail, sizeof tail, &size, nullptr)) {
        return true;
    }
    for (size_t end = size; end >= HEADER_SIZE; end--) {
        if (memcmp(tail + end - HEADER_SIZE, "OggS", 5) == 0) {
            const size_t table_end = end + tail[end - 1];
            size_t page_end = table_end;
            for (size_t i = end; i < table_end && i < size; i++) {
                page_end += tail[i];
            }
            return page_end > size;
        }
    }
    return false;
}

bool ws_demuxer_was_cut_short(const ws_demuxer *demuxer, double start_s, double decoded_s) {
    const double reached_s = decoded_s + (demuxer->duration_is_from_zero ? fmax(start_s, 0) : 0);
    if (demuxer->ended_early || reached_s < demuxer->stated_duration_s - DURATION_TOLERANCE_S) {
        return true;
    }
    if (!demuxer->io->seekable) {
        return false;
    }
    return ws_demuxer_is_format(demuxer, "ogg") ? ends_inside_ogg_page(demuxer)
                                                : demuxer->stated_size > avio_size(demuxer->io);
}

bool ws_demuxer_is_longer(const ws_demuxer *demuxer, double limit_s) {
    if (demuxer->stated_duration_s <= limit_s) {
        return false;
    }
    /* A header is not believed where the file is too small for what it states. */
    const AVCodecParameters *audio = demuxer->stream->codecpar;
    const double sample_bits = av_get_exact_bits_per_sample(audio->codec_id);
    const double bit_rate = sample_bits * audio->sample_rate * audio->ch_layout.nb_channels;
    return 8 * (double)avio_size(demuxer->io) > limit_s * bit_rate;
}

int ws_demuxer_hash_sound(ws_demuxer *demuxer, ws_hash *hash, ws_error *error) {
    WS_SCOPED(av_packet_free) AVPacket *packet = av_packet_alloc();
    WS_OWNED(ws_hasher) *hasher = nullptr;
    WS_TRY(packet ? ws_hasher_new(&hasher, error) : ws_fail_memory(error));
    const AVCodecParameters *audio = demuxer->stream->codecpar;
    const int form[] = {audio->codec_id, audio->sample_rate, audio->ch_layout.nb_channels};
    ws_hasher_add(hasher, form, sizeof form);
    for (bool is_at_end = false, is_first = true; !is_at_end; is_first = false) {
        WS_TRY(ws_demuxer_next(demuxer, packet, &is_at_end, error));
        ws_hasher_add(hasher, &packet->pts, is_first ? sizeof packet->pts : 0);
        ws_hasher_add(hasher, packet->data, (size_t)packet->size);
    }
    *hash = ws_hasher_finish(hasher);
    return 0;
}
