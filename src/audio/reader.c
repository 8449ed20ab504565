#include "audio/reader.h"

#include "audio/downmix.h"
#include "audio/mix.h"
#include "audio/resampler.h"

#include <math.h>
#include <string.h>

struct ws_reader {
    ws_input input;
    ws_read_format format;
    ws_reader_info info;
    const ws_dsp_kernels *kernels;
    ws_floats mixture; /* what `input` points to, for a mix */
    ws_decoder *decoder;
    ws_downmix downmix;
    ws_resampler resampler;
    ws_floats scratch;
    ws_floats ready;
    size_t ready_offset;
    /* The decoder stands `run_frames` at `run_rate` after `run_start_s`. */
    double run_start_s;
    int64_t run_frames;
    int run_rate;
    size_t frames_read;
    bool is_at_end;
    ws_error warning;
};

static double position_s(const ws_reader *reader) {
    return reader->run_start_s +
           (reader->run_rate ? (double)reader->run_frames / reader->run_rate : 0);
}

/* How many of the next `count` frames lie before `time_s`. */
static size_t frames_before(const ws_reader *reader, double time_s, size_t count) {
    const double frames =
        round((time_s - reader->run_start_s) * reader->run_rate) - (double)reader->run_frames;
    return (size_t)fmin(fmax(frames, 0), (double)count);
}

/* Narrows a block to the part that was asked for, which may leave no frames. */
static int keep_part(ws_reader *reader, ws_block *block, ws_error *error) {
    const ws_part *part = &reader->input.part;
    if (block->sample_rate != reader->run_rate) {
        reader->run_start_s = position_s(reader);
        reader->run_frames = 0;
        reader->run_rate = block->sample_rate;
    }
    const size_t count = block->frame_count;
    const size_t first = frames_before(reader, part->start_s, count);
    const size_t end = part->end_s > 0 ? frames_before(reader, part->end_s, count) : count;
    reader->is_at_end = end < count;
    reader->run_frames += (int64_t)count;
    if (part->channel > block->channel_count && !reader->info.sample_rate) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no channel %d: it has only %d",
                       reader->info.name, part->channel, block->channel_count);
    }
    if (part->channel > 0) {
        block->channels[0] = block->channels[(part->channel - 1) % block->channel_count];
        block->channel_count = 1;
    }
    for (int c = 0; c < block->channel_count; c++) {
        block->channels[c] += first;
    }
    block->frame_count = end > first ? end - first : 0;
    return 0;
}

static int take_block(ws_reader *reader, const ws_block *block, ws_error *error) {
    ws_reader_info *info = &reader->info;
    if (!info->sample_rate) {
        const bool is_native = reader->format == WS_READ_NATIVE;
        info->sample_rate = is_native ? block->sample_rate : WS_SAMPLE_RATE;
        info->channel_count = is_native ? block->channel_count : 1;
        reader->resampler = (ws_resampler){.target_rate = info->sample_rate,
                                           .channel_count = info->channel_count,
                                           .is_live = reader->input.is_live};
    }
    const size_t channel_count = (size_t)info->channel_count;
    WS_TRY(ws_array_reserve(&reader->scratch, block->frame_count * channel_count, error));
    float *frames = reader->scratch.items;
    if (reader->format == WS_READ_MONO_16K || block->channel_count > info->channel_count) {
        ws_downmix_block(&reader->downmix, reader->kernels, block, frames);
        for (size_t i = block->frame_count * channel_count; channel_count > 1 && i-- > 0;) {
            frames[i] = frames[i / channel_count];
        }
    } else {
        for (size_t c = 0; c < channel_count; c++) {
            const float *channel = block->channels[c % (size_t)block->channel_count];
            for (size_t i = 0; i < block->frame_count; i++) {
                frames[i * channel_count + c] = channel[i];
            }
        }
    }
    return ws_resampler_push(&reader->resampler, frames, block->frame_count, block->sample_rate,
                             &reader->ready, error);
}

/* Replaces the samples that are ready with new ones. Leaves none only at the end. */
static int refill(ws_reader *reader, ws_error *error) {
    reader->ready.count = reader->ready_offset = 0;
    while (!reader->ready.count && !reader->is_at_end) {
        ws_block block;
        WS_TRY(ws_decoder_next(reader->decoder, &block, error));
        reader->is_at_end = block.frame_count == 0;
        if (block.frame_count) {
            WS_TRY(keep_part(reader, &block, error));
        }
        if (block.frame_count) {
            WS_TRY(take_block(reader, &block, error));
        }
        if (reader->is_at_end) {
            WS_TRY(ws_resampler_flush(&reader->resampler, &reader->ready, error));
        }
    }
    return 0;
}

static int start(ws_reader *reader, ws_error *error) {
    ws_input *input = &reader->input;
    if (input->mix.adds_accompaniment || input->mix.equaliser_seed) {
        WS_TRY(ws_mix_read(input, NULL, &reader->mixture, error));
        const ws_cancel *cancel = input->cancel;
        *input = ws_input_from_samples(input->name, reader->mixture.items, reader->mixture.count);
        input->cancel = cancel;
    }
    WS_TRY(ws_decoder_open(input, &reader->decoder, error));
    WS_TRY(refill(reader, error));
    if (reader->info.sample_rate) {
        return 0;
    }
    if (reader->run_rate) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no sound from %s s on%s", input->name,
                       ws_format_short_number(input->part.start_s, 3).text,
                       input->part.end_s > 0 ? " to the end time" : "");
    }
    const char *damage = ws_decoder_damage(reader->decoder);
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s %s", input->name,
                   damage ? damage : "holds no samples");
}

int ws_reader_open(const ws_input *input, ws_read_format format, ws_reader **result,
                   ws_error *error) {
    *result = NULL;
    ws_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return ws_fail_memory(error);
    }
    reader->input = *input;
    reader->format = format;
    reader->info = (ws_reader_info){.name = input->name,
                                    .score = input->score,
                                    .is_live = input->is_live,
                                    .thread_count = input->thread_count,
                                    .start_s = input->part.start_s};
    reader->kernels = ws_dsp_kernels_for(ws_isa_best());
    const int status = start(reader, error);
    if (status) {
        ws_reader_close(reader);
        return status;
    }
    *result = reader;
    return 0;
}

void ws_reader_close(ws_reader *reader) {
    if (!reader) {
        return;
    }
    ws_decoder_close(reader->decoder);
    ws_resampler_free(&reader->resampler);
    free(reader->mixture.items);
    free(reader->scratch.items);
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

bool ws_reader_is_longer(const ws_reader *reader, double limit_s) {
    return ws_decoder_runs_past(reader->decoder, reader->input.part.start_s + limit_s);
}

const char *ws_reader_warning(ws_reader *reader) {
    const char *damage = ws_decoder_damage(reader->decoder);
    if (!damage) {
        return NULL;
    }
    ws_error_set(&reader->warning, WHOSINGS_OK, "%s %s", reader->info.name, damage);
    return reader->warning.message;
}

const char *ws_reader_tag(const ws_reader *reader, const char *key) {
    return ws_decoder_tag(reader->decoder, key);
}

int ws_read_all(const ws_input *input, ws_floats *samples, ws_error *error) {
    ws_reader *reader;
    int status = ws_reader_open(input, WS_READ_MONO_16K, &reader, error);
    while (!status && reader->ready.count) {
        status = ws_array_append(samples, reader->ready.items, reader->ready.count, error);
        status = status ? status : refill(reader, error);
    }
    ws_reader_close(reader);
    return status;
}
