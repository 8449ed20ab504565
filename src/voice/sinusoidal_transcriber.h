/* The melody transcriber of the sinusoidal separation, as a stream: 16 kHz samples go in, and
 * frames come out at most 0.4 s later. They have a pitch and a confidence, but no spectrum or mask.
 * It follows the leading melody, and cannot tell whether a voice or an instrument has it. */
#ifndef WS_VOICE_SINUSOIDAL_TRANSCRIBER_H
#define WS_VOICE_SINUSOIDAL_TRANSCRIBER_H

#include "voice/frame.h"

typedef struct ws_tracker ws_tracker;

/* Free it also after a failure. */
[[nodiscard]] int ws_tracker_new(ws_frame_sink sink, ws_tracker **tracker, ws_error *error);
void ws_tracker_free(ws_tracker *tracker);

/* The frames do not depend on how the samples are cut into calls. */
[[nodiscard]] int ws_tracker_feed(ws_tracker *tracker, const float *samples, size_t count,
                                  ws_error *error);
/* Gives the remaining frames, up to number (samples fed) / WS_VOICE_HOP. */
[[nodiscard]] int ws_tracker_finish(ws_tracker *tracker, ws_error *error);

#endif
