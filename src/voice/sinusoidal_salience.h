/* How strongly each pitch sounds in a frame: the front end of the melody transcriber. */
#ifndef WS_VOICE_SINUSOIDAL_SALIENCE_H
#define WS_VOICE_SINUSOIDAL_SALIENCE_H

#include "voice/frame.h"

/* Pitches are counted in steps of 20 cents from C#2 (69 Hz), up to E6. */
constexpr int WS_STEPS_PER_NOTE = 5;
constexpr int WS_FIRST_STEP_MIDI = 37;
constexpr int WS_STEP_COUNT = 256;

float ws_step_hz(float step);

typedef struct ws_salience ws_salience;

[[nodiscard]] int ws_salience_new(ws_salience **salience, ws_error *error);
void ws_salience_free(ws_salience *salience);

/* Takes the next frame's WS_VOICE_WINDOW samples, and fills WS_STEP_COUNT `strengths`, which are
 * all 0 for silence. Only their ratios have a meaning, within a frame and between frames. */
void ws_salience_measure(ws_salience *salience, const float *samples, float *strengths);

#endif
