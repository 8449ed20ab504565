/* Resynthesises a melody's overtones from sound at its own rate and with its own channels. */
#ifndef WS_VOICE_SINUSOIDAL_SYNTHESIS_H
#define WS_VOICE_SINUSOIDAL_SYNTHESIS_H

#include "voice/frame.h"
#include "voice/overlap.h"

typedef struct ws_synthesis ws_synthesis;

/* Free it also after a failure. */
[[nodiscard]] int ws_synthesis_new(int sample_rate, int channel_count, ws_stem_sink sink,
                                   ws_synthesis **synthesis, ws_error *error);
void ws_synthesis_free(ws_synthesis *synthesis);

/* Takes interleaved frames, and holds them until their pitches come. */
[[nodiscard]] int ws_synthesis_feed(ws_synthesis *synthesis, const float *frames,
                                    size_t frame_count, ws_error *error);
/* Takes the pitch of each voice frame in order, or 0 for none, after the sound 20 ms past it. */
[[nodiscard]] int ws_synthesis_add_pitch(ws_synthesis *synthesis, float pitch_hz, ws_error *error);
/* Gives what is left, so that the stems are as long as the input. */
[[nodiscard]] int ws_synthesis_finish(ws_synthesis *synthesis, ws_error *error);

#endif
