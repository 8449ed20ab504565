/* Applies each frame's mask to sound at its own rate and with its own channels. */
#ifndef WS_VOICE_MASKER_H
#define WS_VOICE_MASKER_H

#include "voice/frame.h"
#include "voice/overlap.h"

typedef struct ws_masker ws_masker;

[[nodiscard]] int ws_masker_new(int sample_rate, int channel_count, ws_stem_sink sink,
                                ws_masker **masker, ws_error *error);
void ws_masker_free(ws_masker *masker);

/* Takes interleaved frames, and holds them until their masks come. */
[[nodiscard]] int ws_masker_feed(ws_masker *masker, const float *frames, size_t frame_count,
                                 ws_error *error);
/* Takes the voice frames' masks in order, each after the sound under its window. Null is a mask of
 * zeros. */
[[nodiscard]] int ws_masker_apply(ws_masker *masker, size_t index, const float *mask,
                                  ws_error *error);
/* Gives what is left, so that the stems are as long as the input. */
[[nodiscard]] int ws_masker_finish(ws_masker *masker, ws_error *error);

#endif
