/* The separation of Mesaros, Virtanen and Klapuri (2007), section 3: transcribe the melody, and
 * resynthesise its overtones. Frames with no melody become silence, gated or not. */
#ifndef WS_VOICE_SINUSOIDAL_H
#define WS_VOICE_SINUSOIDAL_H

#include "voice/separation.h"

extern const ws_separation ws_sinusoidal_separation;

#endif
