/* What is known of the voice in one 20 ms frame of 16 kHz sound. */
#ifndef WS_VOICE_FRAME_H
#define WS_VOICE_FRAME_H

#include "audio/input.h"
#include "dsp/fft.h"

#include <stddef.h>

constexpr int WS_VOICE_WINDOW = 1024;
constexpr int WS_VOICE_HOP = 320;
constexpr int WS_VOICE_BINS = WS_VOICE_WINDOW / 2 + 1;

constexpr float WS_VOICE_BIN_HZ = (float)WS_SAMPLE_RATE / WS_VOICE_WINDOW;
constexpr double WS_VOICE_HOP_S = (double)WS_VOICE_HOP / WS_SAMPLE_RATE;

typedef struct {
    size_t index;     /* the frame is centred on sample index x WS_VOICE_HOP */
    float pitch_hz;   /* the likeliest, also where nobody sings */
    float confidence; /* the probability of a pitched human voice */
    /* WS_VOICE_BINS values each, which last for the call. The voice is the spectrum, under a Hann
     * window, times the mask. Both are null unless the mask was asked for, and a split may leave
     * out the spectrum (see ws_split). */
    const ws_complex *spectrum;
    const float *mask;
} ws_voice_frame;

/* Which frames have a mask. Masks are a third of the network's work. */
typedef enum {
    WS_NO_MASKS,
    WS_ALL_MASKS,
    WS_VOICED_MASKS
} ws_masks;

/* Against 0.5, this finds 1% more of the sung pitches, at nearly the same overall accuracy. */
static inline bool ws_frame_is_voiced(const ws_voice_frame *frame) {
    return frame->confidence > 0.4F;
}

/* The voice's spectrum, of a frame that has a spectrum and a mask. */
static inline void ws_frame_voice(const ws_voice_frame *frame, ws_complex voice[WS_VOICE_BINS]) {
    for (size_t bin = 0; bin < WS_VOICE_BINS; bin++) {
        voice[bin] = (ws_complex){frame->spectrum[bin].re * frame->mask[bin],
                                  frame->spectrum[bin].im * frame->mask[bin]};
    }
}

/* Receives each frame in order. A failure stops the stream. */
typedef struct {
    int (*take)(void *context, const ws_voice_frame *frame, ws_error *error);
    void *context;
} ws_frame_sink;

#endif
