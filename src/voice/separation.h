/* The ways to take a voice from its accompaniment: what --separation chooses among. */
#ifndef WS_VOICE_SEPARATION_H
#define WS_VOICE_SEPARATION_H

#include "audio/reader.h"
#include "voice/frame.h"
#include "voice/overlap.h"

/* What a caller wants of a separation. */
typedef struct {
    ws_stem_sink stems;
    ws_frame_sink frames; /* optional; a separation with no `track` gives none */
    bool is_gated;        /* make the voice silent where no pitch is sung */
    bool needs_spectra;   /* `frames` reads the spectrum beside each mask */
} ws_split;

typedef struct {
    const char *name;
    /* Both optional. Threads share the state. `models` is the folder of --models, or null. */
    int (*load)(const char *models, void **state, ws_error *error);
    void (*unload)(void *state);
    /* These read a reader to its end. `track`, which is null for a separation that finds no
     * melody, gives each frame's pitch and confidence. `split` gives the stems at the reader's rate
     * and with its channels. */
    int (*track)(const void *state, ws_reader *reader, ws_frame_sink frames, ws_error *error);
    int (*split)(const void *state, ws_reader *reader, const ws_split *wanted, ws_error *error);
} ws_separation;

/* Null past the last. The first is the default. */
const ws_separation *ws_separation_at(size_t index);

/* A separation, loaded. Close it also after a failure. */
typedef struct {
    const ws_separation *separation;
    void *state;
} ws_separator;

[[nodiscard]] int ws_separator_open(ws_separator *separator, const ws_separation *separation,
                                    const char *models, ws_error *error);
void ws_separator_close(ws_separator *separator);

#endif
