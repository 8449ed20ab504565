#include "audio/flac.h"

#include <libavcodec/avcodec.h>

/* The decoder takes the stream's header and all of its frames as one packet. */
static int decode(AVCodecContext *codec, const AVPacket *packet, AVFrame *frame, float gain,
                  float *samples, size_t count) {
    codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    int result = avcodec_open2(codec, nullptr, nullptr);
    result = result < 0 ? result : avcodec_send_packet(codec, packet);
    while (result >= 0 && (result = avcodec_receive_frame(codec, frame)) >= 0) {
        const size_t frame_count = (size_t)frame->nb_samples;
        if (frame->format != AV_SAMPLE_FMT_S16 || frame_count > count) {
            return AVERROR_INVALIDDATA;
        }
        const int16_t *integers = (const int16_t *)frame->data[0];
        for (size_t i = 0; i < frame_count; i++) {
            samples[i] = (float)integers[i] * (gain / 32768);
        }
        samples += frame_count;
        count -= frame_count;
    }
    return result == AVERROR(EAGAIN) && count == 0 ? 0 : result;
}

int ws_flac_decode(const void *bytes, size_t size, float gain, float *samples, size_t count,
                   ws_error *error) {
    AVCodecContext *codec = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_FLAC));
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    int result = codec && packet && frame ? av_new_packet(packet, (int)size) : AVERROR(ENOMEM);
    if (result >= 0) {
        memcpy(packet->data, bytes, size);
        result = decode(codec, packet, frame, gain, samples, count);
    }
    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&codec);
    if (result == AVERROR(ENOMEM)) {
        return ws_fail_memory(error);
    }
    return result < 0 ? ws_fail(error, WHOSINGS_ERROR_INPUT, "stored audio is damaged") : 0;
}
