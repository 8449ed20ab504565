/* Streaming change of sample rate, on soxr. The output is aligned in time with the input. */
#ifndef WS_AUDIO_RESAMPLER_H
#define WS_AUDIO_RESAMPLER_H

#include "base/array.h"

/* Set the first three fields and leave the others zero. */
typedef struct {
    int target_rate;
    int channel_count;
    bool is_live; /* trade a little speed for less delay */
    int source_rate;
    struct soxr *soxr;
} ws_resampler;

/* Appends to `output` what these interleaved frames give so far. `sample_rate` may change between
 * calls. At the target rate the frames are copied. */
[[nodiscard]] int ws_resampler_push(ws_resampler *resampler, const float *frames,
                                    size_t frame_count, int sample_rate, ws_floats *output,
                                    ws_error *error);
/* Appends what is held back, at the end of the stream. */
[[nodiscard]] int ws_resampler_flush(ws_resampler *resampler, ws_floats *output, ws_error *error);
void ws_resampler_free(ws_resampler *resampler);

#endif
