/* The ways to take a voice from its accompaniment: what --separation chooses among. */
#ifndef WS_VOICE_SEPARATION_H
#define WS_VOICE_SEPARATION_H

#include "audio/reader.h"

/* Takes the next `count` samples, at 16 kHz, of the recording and of the voice in it. */
typedef int ws_voice_sink(void *context, const float *mixture, const float *voice, size_t count,
                          ws_error *error);

typedef struct {
    const char *name;
    /* Both optional. Threads share the state. `models` is the folder of --models, or NULL. */
    int (*load)(const char *models, void **state, ws_error *error);
    void (*unload)(void *state);
    /* Reads a 16 kHz mono reader to its end, and hands on all of it, in blocks of any size. The
     * voice is zero where the separation hears none. */
    int (*run)(const void *state, ws_reader *reader, ws_voice_sink *sink, void *context,
               ws_error *error);
} ws_separation;

/* NULL past the last. The first is the default. */
const ws_separation *ws_separation_at(size_t index);

#endif
