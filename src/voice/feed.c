#include "voice/feed.h"

#include "audio/downmix.h"
#include "audio/resampler.h"

/* A block of the networks' frames, or for live sound as little as keeps them efficient. */
static const double BLOCK_S = 0.64;
static const double LIVE_BLOCK_S = 0.02;

typedef struct {
    ws_reader *reader;
    const ws_dsp_kernels *dsp;
    size_t capacity;
    float *frames, *planes, *mixed;
    ws_downmix downmix;
    ws_resampler resampler;
    ws_floats mono;
} feed;

static int narrow(feed *own, size_t count, bool is_last, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(own->reader);
    const size_t channel_count = (size_t)info->channel_count;
    ws_block block = {info->sample_rate, info->channel_count, count, {0}};
    for (size_t c = 0; c < channel_count; c++) {
        block.channels[c] = own->planes + c * count;
        for (size_t i = 0; i < count; i++) {
            block.channels[c][i] = own->frames[i * channel_count + c];
        }
    }
    own->mono.count = 0;
    if (count) {
        ws_downmix_block(&own->downmix, own->dsp, &block, own->mixed);
        WS_TRY(ws_resampler_push(&own->resampler, own->mixed, count, info->sample_rate, &own->mono,
                                 error));
    }
    return is_last ? ws_resampler_flush(&own->resampler, &own->mono, error) : 0;
}

static int drain(feed *own, bool is_narrow, ws_sound_sink *sink, void *context, ws_error *error) {
    for (size_t count = own->capacity; count == own->capacity;) {
        WS_TRY(ws_reader_read(own->reader, own->frames, own->capacity, &count, error));
        if (is_narrow) {
            WS_TRY(sink(context, own->frames, count, own->frames, count, error));
        } else {
            WS_TRY(narrow(own, count, count < own->capacity, error));
            WS_TRY(sink(context, own->frames, count, own->mono.items, own->mono.count, error));
        }
    }
    return 0;
}

int ws_feed(ws_reader *reader, ws_sound_sink *sink, void *context, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    const bool is_narrow = info->sample_rate == WS_SAMPLE_RATE && info->channel_count == 1;
    feed own = {.reader = reader,
                .dsp = ws_dsp_kernels_for(ws_isa_best()),
                .capacity = (size_t)((info->is_live ? LIVE_BLOCK_S : BLOCK_S) * info->sample_rate),
                .resampler = {.target_rate = WS_SAMPLE_RATE, .channel_count = 1}};
    const size_t size = own.capacity * (size_t)info->channel_count;
    own.frames = malloc((is_narrow ? size : 2 * size + own.capacity) * sizeof(float));
    if (!own.frames) {
        return ws_fail_memory(error);
    }
    if (!is_narrow) {
        own.planes = own.frames + size;
        own.mixed = own.planes + size;
    }
    const int status = drain(&own, is_narrow, sink, context, error);
    ws_resampler_free(&own.resampler);
    ws_array_free(&own.mono);
    free(own.frames);
    return status;
}
