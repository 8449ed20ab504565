/* Where a separation adds up the voice, window by window, beside the sound that it comes from. */
#ifndef WS_VOICE_OVERLAP_H
#define WS_VOICE_OVERLAP_H

#include "audio/input.h"
#include "kernels/dsp_kernels.h"

/* Receives the next interleaved frames of the input, and of the voice in it. Neither the voice nor
 * their difference passes full scale unless the input does. */
typedef struct {
    int (*take)(void *context, const float *mixture, const float *voice, size_t frame_count,
                ws_error *error);
    void *context;
} ws_stem_sink;

typedef struct {
    ws_stem_sink sink;
    const ws_dsp_kernels *dsp;
    size_t channel_count;
    int64_t first; /* the oldest sample held; negative at the start, where windows overhang */
    int64_t fed;
    ws_floats inputs[WS_MAX_CHANNELS], voices[WS_MAX_CHANNELS];
    ws_floats interleaved;
} ws_overlap;

/* The input is silent for `overhang` samples before its start. Close it also after a failure. */
[[nodiscard]] int ws_overlap_open(ws_overlap *overlap, int channel_count, size_t overhang,
                                  ws_stem_sink sink, ws_error *error);
void ws_overlap_close(ws_overlap *overlap);

/* Takes interleaved frames. */
[[nodiscard]] int ws_overlap_feed(ws_overlap *overlap, const float *frames, size_t frame_count,
                                  ws_error *error);
/* Extends both with silence up to sample `end`. The input may fall short only at its end. */
[[nodiscard]] int ws_overlap_reach(ws_overlap *overlap, int64_t end, ws_error *error);
/* Hands on the samples before `end`, and forgets them. */
[[nodiscard]] int ws_overlap_release(ws_overlap *overlap, int64_t end, ws_error *error);

static inline const float *ws_overlap_input(const ws_overlap *overlap, size_t channel,
                                            int64_t sample) {
    return overlap->inputs[channel].items + (sample - overlap->first);
}

static inline float *ws_overlap_voice(const ws_overlap *overlap, size_t channel, int64_t sample) {
    return overlap->voices[channel].items + (sample - overlap->first);
}

#endif
