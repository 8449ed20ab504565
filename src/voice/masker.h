/* Applies each frame's mask to sound at its own rate and with its own channels. */
#ifndef WS_VOICE_MASKER_H
#define WS_VOICE_MASKER_H

#include "voice/frame.h"

/* Receives the next interleaved frames of the input, and of the voice in it. Neither the voice nor
 * their difference passes full scale unless the input does. */
typedef struct {
    int (*take)(void *context, const float *mixture, const float *voice, size_t frame_count,
                ws_error *error);
    void *context;
} ws_stem_sink;

typedef struct ws_masker ws_masker;

int ws_masker_new(int sample_rate, int channel_count, ws_stem_sink sink, ws_masker **masker,
                  ws_error *error);
void ws_masker_free(ws_masker *masker);

/* Takes interleaved frames, and holds them until their masks come. */
int ws_masker_feed(ws_masker *masker, const float *frames, size_t frame_count, ws_error *error);
/* Takes the voice frames' masks in order, each after the sound under its window. */
int ws_masker_apply(ws_masker *masker, size_t index, const float *mask, ws_error *error);
/* Gives what is left, so that the stems are as long as the input. */
int ws_masker_finish(ws_masker *masker, ws_error *error);

#endif
