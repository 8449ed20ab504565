/* The ways to take a voice from its accompaniment: what --separation chooses among. */
#ifndef WS_VOICE_SEPARATION_H
#define WS_VOICE_SEPARATION_H

#include "audio/reader.h"
#include "nn/network.h"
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
    bool needs_network; /* the voice network; otherwise `network` may be null */
    /* These read a reader to its end. `track`, which is null for a separation that finds no
     * melody, gives each frame's pitch and confidence. `split` gives the stems at the reader's rate
     * and with its channels. */
    int (*track)(const ws_network *network, ws_reader *reader, ws_frame_sink frames,
                 ws_error *error);
    int (*split)(const ws_network *network, ws_reader *reader, const ws_split *wanted,
                 ws_error *error);
} ws_separation;

/* Null past the last. The first is the default. */
const ws_separation *ws_separation_at(size_t index);

/* A separation, with the weights that it needs. Threads may share one. */
typedef struct {
    const ws_separation *separation;
    const ws_network *network;
} ws_separator;

/* Separates the sung frames. `voice_s` takes how much voice the separation hears, or NaN if it does
 * not listen for one. */
[[nodiscard]] int ws_separate_sung(const ws_separator *separator, ws_reader *reader,
                                   ws_stem_sink stems, double *voice_s, ws_error *error);
/* Appends `count` samples of what a stem sink's voice leaves of its mixture. */
[[nodiscard]] int ws_append_accompaniment(ws_floats *accompaniment, const float *mixture,
                                          const float *voice, size_t count, ws_error *error);

#endif
