#include "audio/reader.h"

#include "audio/cutter.h"
#include "audio/mix.h"
#include "audio/resampler.h"
#include "base/background.h"

#include <string.h>

/* Where an input may use several threads, one of them decodes this far ahead. */
constexpr int BATCH_COUNT = 16;
constexpr int BATCH_SIZE = 1 << 17; /* samples */

struct ws_reader {
    ws_input input;
    ws_reader_info info;
    ws_floats mixture; /* what `input` points to, for a mix */
    ws_cutter cutter;  /* the background's, once that is open */
    bool may_look_ahead;
    ws_background background;
    ws_batch batches[BATCH_COUNT]; /* a ring, whose first is the only one without a background */
    size_t batch_number;           /* 0 until the background is open */
    bool is_decoded;               /* the background's */
    const ws_batch *batch;
    size_t blocks_taken, samples_taken; /* of that */
    ws_resampler resampler;
    ws_floats ready;
    size_t ready_offset;
    size_t frames_read;
    bool is_at_end;
    ws_error warning;
};

[[nodiscard]] static int decode_ahead(void *context, size_t index, ws_error *error) {
    ws_reader *reader = context;
    ws_batch *batch = &reader->batches[(index + 1) % BATCH_COUNT];
    if (!reader->is_decoded) {
        WS_TRY(ws_cutter_fill(&reader->cutter, BATCH_SIZE, batch, error));
        reader->is_decoded = batch->is_last;
    }
    return 0;
}

[[nodiscard]] static int next_batch(ws_reader *reader, ws_error *error) {
    reader->blocks_taken = reader->samples_taken = 0;
    if (!reader->may_look_ahead) {
        return ws_cutter_fill(&reader->cutter, 1, reader->batches, error);
    }
    if (!reader->batch_number++) {
        ws_background_open(&reader->background, decode_ahead, reader);
    }
    reader->batch = &reader->batches[reader->batch_number % BATCH_COUNT];
    ws_background_allow(&reader->background, reader->batch_number + BATCH_COUNT - 1);
    return ws_background_wait(&reader->background, reader->batch_number, error);
}

[[nodiscard]] static int resample_block(ws_reader *reader, ws_error *error) {
    const ws_cut_block block = reader->batch->blocks.items[reader->blocks_taken++];
    const float *frames = reader->batch->frames.items + reader->samples_taken;
    reader->samples_taken += block.frame_count * (size_t)reader->info.channel_count;
    return ws_resampler_push(&reader->resampler, frames, block.frame_count, block.sample_rate,
                             &reader->ready, error);
}

/* Replaces the samples that are ready with new ones. Leaves none only at the end. */
[[nodiscard]] static int refill(ws_reader *reader, ws_error *error) {
    reader->ready.count = reader->ready_offset = 0;
    while (!reader->ready.count && !reader->is_at_end) {
        if (reader->blocks_taken < reader->batch->blocks.count) {
            WS_TRY(resample_block(reader, error));
        } else if (reader->batch->is_last) {
            reader->is_at_end = true;
            WS_TRY(ws_resampler_flush(&reader->resampler, &reader->ready, error));
        } else {
            WS_TRY(next_batch(reader, error));
        }
    }
    return 0;
}

/* The decoder, once the background has left it. A failure there shows in a later read. */
static const ws_decoder *idle_decoder(ws_reader *reader) {
    if (reader->batch_number) {
        (void)ws_background_wait(&reader->background, reader->batch_number + BATCH_COUNT - 1,
                                 nullptr);
    }
    return reader->cutter.decoder;
}

[[nodiscard]] static int start(ws_reader *reader, ws_error *error) {
    ws_input *input = &reader->input;
    if (input->mix.adds_accompaniment || input->mix.equaliser_seed) {
        WS_TRY(ws_mix_read(ws_read_all, input, nullptr, &reader->mixture, error));
        const ws_cancel *cancel = input->cancel;
        *input = ws_input_from_samples(input->name, reader->mixture.items, reader->mixture.count);
        input->cancel = cancel;
    }
    WS_TRY(ws_decoder_open(input, &reader->cutter.decoder, error));
    WS_TRY(next_batch(reader, error));
    if (reader->batch->blocks.count) {
        ws_reader_info *info = &reader->info;
        info->sample_rate =
            reader->cutter.is_mono ? WS_SAMPLE_RATE : reader->batch->blocks.items[0].sample_rate;
        info->channel_count = reader->cutter.channel_count;
        info->speakers = reader->cutter.speakers;
        reader->resampler =
            (ws_resampler){info->sample_rate, info->channel_count, .is_live = input->is_live};
        return refill(reader, error);
    }
    if (reader->cutter.run_rate) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no sound from %s s on%s", input->name,
                       ws_format_short_number(input->part.start_s, 3).text,
                       input->part.end_s > 0 ? " to the end time" : "");
    }
    const char *damage = ws_decoder_damage(reader->cutter.decoder);
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s %s", input->name,
                   damage ? damage : "holds no samples");
}

int ws_reader_open(const ws_input *input, ws_read_format format, ws_reader **result,
                   ws_error *error) {
    *result = nullptr;
    ws_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return ws_fail_memory(error);
    }
    reader->input = *input;
    reader->info = (ws_reader_info){.name = input->name,
                                    .score = input->score,
                                    .is_live = input->is_live,
                                    .thread_count = input->thread_count,
                                    .start_s = input->part.start_s};
    reader->cutter = (ws_cutter){&reader->input, .kernels = ws_dsp_kernels_for(ws_isa_best()),
                                 .is_mono = format == WS_READ_MONO_16K};
    reader->batch = reader->batches;
    const int status = start(reader, error);
    if (status) {
        ws_reader_close(reader);
        return status;
    }
    reader->may_look_ahead = input->thread_count > 1 && !input->is_live;
    *result = reader;
    return 0;
}

void ws_reader_close(ws_reader *reader) {
    if (!reader) {
        return;
    }
    ws_background_close(&reader->background);
    ws_decoder_close(reader->cutter.decoder);
    ws_resampler_free(&reader->resampler);
    free(reader->mixture.items);
    for (size_t i = 0; i < BATCH_COUNT; i++) {
        ws_batch_free(&reader->batches[i]);
    }
    free(reader->ready.items);
    free(reader);
}

int ws_reader_read(ws_reader *reader, float *frames, size_t capacity, size_t *frame_count,
                   ws_error *error) {
    const size_t channel_count = (size_t)reader->info.channel_count;
    const size_t wanted = capacity * channel_count;
    size_t filled = 0;
    *frame_count = 0;
    while (filled < wanted) {
        if (reader->ready_offset == reader->ready.count) {
            WS_TRY(refill(reader, error));
        }
        const size_t count = WS_MIN(wanted - filled, reader->ready.count - reader->ready_offset);
        if (!count) {
            break;
        }
        memcpy(frames + filled, reader->ready.items + reader->ready_offset, count * sizeof *frames);
        reader->ready_offset += count;
        filled += count;
    }
    *frame_count = filled / channel_count;
    reader->frames_read += *frame_count;
    reader->info.duration_s = (double)reader->frames_read / reader->info.sample_rate;
    return 0;
}

const ws_reader_info *ws_reader_about(const ws_reader *reader) {
    return &reader->info;
}

bool ws_reader_is_longer(ws_reader *reader, double limit_s) {
    return ws_decoder_runs_past(idle_decoder(reader), reader->input.part.start_s + limit_s);
}

const char *ws_reader_warning(ws_reader *reader) {
    const char *damage = ws_decoder_damage(idle_decoder(reader));
    if (!damage) {
        return nullptr;
    }
    ws_error_set(&reader->warning, WHOSINGS_OK, "%s %s", reader->info.name, damage);
    return reader->warning.message;
}

int ws_read_all(const ws_input *input, ws_floats *samples, ws_error *error) {
    WS_OWNED(ws_reader) *reader = nullptr;
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    while (reader->ready.count) {
        WS_TRY(ws_array_append(samples, reader->ready.items, reader->ready.count, error));
        WS_TRY(refill(reader, error));
    }
    return 0;
}
