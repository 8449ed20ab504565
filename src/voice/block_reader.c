#include "voice/block_reader.h"

#include "audio/narrower.h"

/* A block of the networks' frames, or for live sound as little as keeps them efficient. */
constexpr double BLOCK_S = 0.64;
constexpr double LIVE_BLOCK_S = 0.02;

struct ws_block_reader {
    ws_reader *reader;
    bool is_narrow; /* already 16 kHz mono */
    bool is_at_end;
    size_t capacity;
    ws_narrower narrower;
    float frames[]; /* and after them, unless they are narrow, their channels */
};

int ws_block_reader_new(ws_reader *reader, ws_block_reader **blocks, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(reader);
    const bool is_narrow = info->sample_rate == WS_SAMPLE_RATE && info->channel_count == 1;
    const size_t capacity = (size_t)((info->is_live ? LIVE_BLOCK_S : BLOCK_S) * info->sample_rate);
    const size_t count = capacity * (is_narrow ? 1 : 2 * (size_t)info->channel_count);
    *blocks = malloc(sizeof **blocks + count * sizeof(float));
    if (!*blocks) {
        return ws_fail_memory(error);
    }
    **blocks = (ws_block_reader){.reader = reader,
                                 .is_narrow = is_narrow,
                                 .capacity = capacity,
                                 .narrower = ws_narrower_make(false)};
    return 0;
}

void ws_block_reader_free(ws_block_reader *blocks) {
    if (blocks) {
        ws_narrower_free(&blocks->narrower);
        free(blocks);
    }
}

[[nodiscard]] static int narrow(ws_block_reader *own, size_t count, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(own->reader);
    const size_t channel_count = (size_t)info->channel_count;
    float *planes = own->frames + own->capacity * channel_count;
    ws_block block = {info->sample_rate, info->channel_count, .frame_count = count};
    for (size_t c = 0; c < channel_count; c++) {
        block.channels[c] = planes + c * count;
        own->narrower.dsp->gather(own->frames + c, channel_count, count, block.channels[c]);
    }
    return ws_narrower_take(&own->narrower, &block, own->is_at_end, error);
}

int ws_block_reader_next(ws_block_reader *blocks, ws_sound_sink *sink, void *context,
                         ws_error *error) {
    size_t count = 0;
    WS_TRY(ws_reader_read(blocks->reader, blocks->frames, blocks->capacity, &count, error));
    blocks->is_at_end = count < blocks->capacity;
    if (blocks->is_narrow) {
        return sink(context, blocks->frames, count, blocks->frames, count, error);
    }
    WS_TRY(narrow(blocks, count, error));
    const ws_floats *mono = &blocks->narrower.mono;
    return sink(context, blocks->frames, count, mono->items, mono->count, error);
}

bool ws_block_reader_is_at_end(const ws_block_reader *blocks) {
    return blocks->is_at_end;
}

int ws_read_blocks(ws_reader *reader, ws_sound_sink *sink, void *context, ws_error *error) {
    ws_block_reader *blocks = nullptr;
    int status = ws_block_reader_new(reader, &blocks, error);
    while (!status && !blocks->is_at_end) {
        status = ws_block_reader_next(blocks, sink, context, error);
    }
    ws_block_reader_free(blocks);
    return status;
}
