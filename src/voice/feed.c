#include "voice/feed.h"

#include "audio/downmix.h"
#include "audio/resampler.h"

/* A block of the networks' frames, or for live sound as little as keeps them efficient. */
constexpr double BLOCK_S = 0.64;
constexpr double LIVE_BLOCK_S = 0.02;

struct ws_feeder {
    ws_reader *reader;
    const ws_dsp_kernels *dsp;
    bool is_narrow; /* already 16 kHz mono */
    bool is_at_end;
    size_t capacity;
    ws_downmix downmix;
    ws_resampler resampler;
    ws_floats mono;
    float frames[]; /* and after them, unless they are narrow, their channels and their mix */
};

int ws_feeder_new(ws_reader *reader, ws_feeder **feeder, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    const bool is_narrow = info->sample_rate == WS_SAMPLE_RATE && info->channel_count == 1;
    const size_t capacity = (size_t)((info->is_live ? LIVE_BLOCK_S : BLOCK_S) * info->sample_rate);
    const size_t count = capacity * (is_narrow ? 1 : 2 * (size_t)info->channel_count + 1);
    *feeder = malloc(sizeof **feeder + count * sizeof(float));
    if (!*feeder) {
        return ws_fail_memory(error);
    }
    **feeder = (ws_feeder){.reader = reader,
                           .dsp = ws_dsp_kernels_for(ws_isa_best()),
                           .is_narrow = is_narrow,
                           .capacity = capacity,
                           .resampler = {.target_rate = WS_SAMPLE_RATE, .channel_count = 1}};
    return 0;
}

void ws_feeder_free(ws_feeder *feeder) {
    if (feeder) {
        ws_resampler_free(&feeder->resampler);
        free(feeder->mono.items);
        free(feeder);
    }
}

[[nodiscard]] static int narrow(ws_feeder *own, size_t count, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(own->reader);
    const size_t channel_count = (size_t)info->channel_count;
    float *planes = own->frames + own->capacity * channel_count;
    float *mixed = planes + own->capacity * channel_count;
    ws_block block = {info->sample_rate, info->channel_count, .frame_count = count};
    for (size_t c = 0; c < channel_count; c++) {
        block.channels[c] = planes + c * count;
        own->dsp->gather(own->frames + c, channel_count, count, block.channels[c]);
    }
    own->mono.count = 0;
    if (count) {
        ws_downmix_block(&own->downmix, own->dsp, &block, mixed);
        WS_TRY(
            ws_resampler_push(&own->resampler, mixed, count, info->sample_rate, &own->mono, error));
    }
    return own->is_at_end ? ws_resampler_flush(&own->resampler, &own->mono, error) : 0;
}

int ws_feeder_next(ws_feeder *feeder, ws_sound_sink *sink, void *context, ws_error *error) {
    size_t count = 0;
    WS_TRY(ws_reader_read(feeder->reader, feeder->frames, feeder->capacity, &count, error));
    feeder->is_at_end = count < feeder->capacity;
    if (feeder->is_narrow) {
        return sink(context, feeder->frames, count, feeder->frames, count, error);
    }
    WS_TRY(narrow(feeder, count, error));
    return sink(context, feeder->frames, count, feeder->mono.items, feeder->mono.count, error);
}

bool ws_feeder_is_at_end(const ws_feeder *feeder) {
    return feeder->is_at_end;
}

int ws_feed(ws_reader *reader, ws_sound_sink *sink, void *context, ws_error *error) {
    ws_feeder *feeder = nullptr;
    int status = ws_feeder_new(reader, &feeder, error);
    while (!status && !feeder->is_at_end) {
        status = ws_feeder_next(feeder, sink, context, error);
    }
    ws_feeder_free(feeder);
    return status;
}
