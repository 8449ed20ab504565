#include "voice/overlap.h"

#include <math.h>

int ws_overlap_open(ws_overlap *overlap, int channel_count, size_t overhang, ws_stem_sink sink,
                    ws_error *error) {
    *overlap = (ws_overlap){sink, ws_dsp_kernels_for(ws_isa_best()), (size_t)channel_count,
                            .first = -(int64_t)overhang};
    return ws_overlap_reach(overlap, 0, error);
}

void ws_overlap_close(ws_overlap *overlap) {
    for (size_t c = 0; c < overlap->channel_count; c++) {
        ws_array_free(&overlap->inputs[c]);
        ws_array_free(&overlap->voices[c]);
    }
    ws_array_free(&overlap->interleaved);
}

int ws_overlap_feed(ws_overlap *overlap, const float *frames, size_t frame_count, ws_error *error) {
    for (size_t c = 0; frame_count && c < overlap->channel_count; c++) {
        ws_floats *input = &overlap->inputs[c];
        WS_TRY(ws_array_reserve(input, frame_count, error));
        overlap->dsp->gather(frames + c, overlap->channel_count, frame_count,
                             input->items + input->count);
        input->count += frame_count;
    }
    overlap->fed += (int64_t)frame_count;
    return 0;
}

[[nodiscard]] static int extend(ws_floats *samples, size_t count, ws_error *error) {
    return ws_array_append(samples, nullptr, count - WS_MIN(count, samples->count), error);
}

int ws_overlap_reach(ws_overlap *overlap, int64_t end, ws_error *error) {
    for (size_t c = 0; c < overlap->channel_count; c++) {
        WS_TRY(extend(&overlap->inputs[c], (size_t)(end - overlap->first), error));
        WS_TRY(extend(&overlap->voices[c], (size_t)(end - overlap->first), error));
    }
    return 0;
}

static void keep_within_full_scale(const float *restrict input, size_t count,
                                   float *restrict voice) {
    for (size_t i = 0; i < count; i++) {
        const float limit = WS_MAX(1, fabsf(input[i]));
        const float lowest = WS_MAX(input[i], 0) - limit;
        const float highest = WS_MIN(input[i], 0) + limit;
        const float raised = WS_MAX(voice[i], lowest);
        voice[i] = WS_MIN(raised, highest);
    }
}

static void interleave(const ws_floats *channels, size_t channel_count, size_t first, size_t count,
                       float *restrict frames) {
    /* Stereo has its own loop, which is vectorised. */
    if (channel_count == 2) {
        const float *left = channels[0].items + first;
        const float *right = channels[1].items + first;
        for (size_t i = 0; i < count; i++) {
            frames[2 * i] = left[i];
            frames[2 * i + 1] = right[i];
        }
        return;
    }
    for (size_t c = 0; c < channel_count; c++) {
        for (size_t i = 0; i < count; i++) {
            frames[i * channel_count + c] = channels[c].items[first + i];
        }
    }
}

int ws_overlap_release(ws_overlap *overlap, int64_t end, ws_error *error) {
    const int64_t start = WS_MAX(overlap->first, 0);
    if (end <= start) {
        return 0;
    }
    const size_t count = (size_t)(end - start);
    const size_t channel_count = overlap->channel_count;
    WS_TRY(ws_overlap_reach(overlap, end, error));
    WS_TRY(ws_array_reserve(&overlap->interleaved, 2 * count * channel_count, error));
    float *voice = overlap->interleaved.items;
    float *mixture = voice + count * channel_count;
    for (size_t c = 0; c < channel_count; c++) {
        keep_within_full_scale(ws_overlap_input(overlap, c, start), count,
                               ws_overlap_voice(overlap, c, start));
    }
    const size_t skipped = (size_t)(start - overlap->first);
    interleave(overlap->voices, channel_count, skipped, count, voice);
    interleave(overlap->inputs, channel_count, skipped, count, mixture);
    for (size_t c = 0; c < channel_count; c++) {
        ws_array_drop(&overlap->inputs[c], skipped + count);
        ws_array_drop(&overlap->voices[c], skipped + count);
    }
    overlap->first = end;
    return overlap->sink.take(overlap->sink.context, mixture, voice, count, error);
}
