/* From the network's pitch bins to hertz. */
#ifndef WS_VOICE_PITCH_H
#define WS_VOICE_PITCH_H

#include "voice/frame.h"

/* The mean of the posterior round its peak, given its WS_VOICE_PITCH_BINS shares. */
float ws_pitch_from_posterior(const uint8_t *posterior);

/* The pitch that best fits the spectrum's peaks near the multiples of `pitch_hz`. */
float ws_pitch_refined(float pitch_hz, const ws_complex *spectrum);

#endif
