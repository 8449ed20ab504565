/* The pitch of a lone tone that the voice network does not take for a voice: a whistle, an
 * instrument, a synthesiser. */
#ifndef WS_NOTES_SOLO_H
#define WS_NOTES_SOLO_H

#include "base/array.h"
#include "voice/frame.h"

/* A value for each frame. Starts zeroed; free both arrays. */
typedef struct {
    ws_floats midi; /* 0 where the sound is not one harmonic series */
    ws_floats power;
} ws_solo;

int ws_solo_add(ws_solo *solo, const ws_complex *spectrum, ws_error *error);

/* After the last frame: clears the pitch between notes. Returns how many frames keep theirs, or 0
 * unless nearly all of the recording is a lone tone. */
size_t ws_solo_settle(ws_solo *solo);

/* The frequency of the sinusoid behind a peak, from the magnitudes of bins - 1, 0 and + 1. */
float ws_peak_hz(size_t bin, const float *at);

#endif
