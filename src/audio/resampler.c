#include "audio/resampler.h"

#include <pthread.h>
#include <soxr.h>

constexpr int OUTPUT_STEP_FRAMES = 8192;
constexpr int LIVE_LOG2_DFT_SIZE = 8;

[[nodiscard]] static int start(ws_resampler *resampler, ws_error *error) {
    /* soxr_create writes to soxr's own globals. */
    static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
    const soxr_quality_spec_t quality =
        soxr_quality_spec(resampler->is_live ? SOXR_MQ : SOXR_HQ, 0);
    soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
    if (resampler->is_live) {
        runtime.log2_min_dft_size = runtime.log2_large_dft_size = LIVE_LOG2_DFT_SIZE;
    }
    pthread_mutex_lock(&creation_lock);
    resampler->soxr =
        soxr_create(resampler->source_rate, resampler->target_rate,
                    (unsigned)resampler->channel_count, nullptr, nullptr, &quality, &runtime);
    pthread_mutex_unlock(&creation_lock);
    return resampler->soxr ? 0 : ws_fail_memory(error);
}

/* With `frames` null, drains. */
[[nodiscard]] static int process(ws_resampler *resampler, const float *frames, size_t frame_count,
                                 ws_floats *output, ws_error *error) {
    const size_t channel_count = (size_t)resampler->channel_count;
    size_t made;
    do {
        WS_TRY(ws_array_reserve(output, OUTPUT_STEP_FRAMES * channel_count, error));
        size_t used;
        if (soxr_process(resampler->soxr, frames, frame_count, &used, output->items + output->count,
                         OUTPUT_STEP_FRAMES, &made)) {
            return ws_fail_memory(error);
        }
        output->count += made * channel_count;
        frames = frames ? frames + used * channel_count : nullptr;
        frame_count -= used;
    } while (frames ? frame_count : made);
    return 0;
}

int ws_resampler_push(ws_resampler *resampler, const float *frames, size_t frame_count,
                      int sample_rate, ws_floats *output, ws_error *error) {
    if (sample_rate != resampler->source_rate) {
        WS_TRY(ws_resampler_flush(resampler, output, error));
        resampler->source_rate = sample_rate;
    }
    if (sample_rate == resampler->target_rate) {
        return ws_array_append(output, frames, frame_count * (size_t)resampler->channel_count,
                               error);
    }
    if (!resampler->soxr) {
        WS_TRY(start(resampler, error));
    }
    return frame_count ? process(resampler, frames, frame_count, output, error) : 0;
}

int ws_resampler_flush(ws_resampler *resampler, ws_floats *output, ws_error *error) {
    const int status = resampler->soxr ? process(resampler, nullptr, 0, output, error) : 0;
    ws_resampler_free(resampler);
    return status;
}

void ws_resampler_free(ws_resampler *resampler) {
    soxr_delete(resampler->soxr);
    resampler->soxr = nullptr;
}
