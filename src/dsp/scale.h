/* Frequencies as MIDI note numbers: 69 is A at 440 Hz, and 1 is a semitone. */
#ifndef WS_DSP_SCALE_H
#define WS_DSP_SCALE_H

#include <math.h>

/* 0 for anything that is not an audible frequency. */
static inline float ws_hz_to_midi(double hz) {
    return hz >= 20 && hz <= 12000 ? (float)(69 + 12 * log2(hz / 440)) : 0;
}

static inline double ws_midi_to_hz(double midi) {
    return 440 * exp2((midi - 69) / 12);
}

#endif
