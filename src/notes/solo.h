/* A second opinion on the pitch, for recordings of one sound alone.
 *
 * The voice network is trained to ignore instruments. So it ignores a whistle or a synthesiser, and
 * may take a low, steady hum for an instrument and one of its overtones for the voice. */
#ifndef WS_NOTES_SOLO_H
#define WS_NOTES_SOLO_H

#include "base/array.h"
#include "voice/frame.h"

typedef struct {
    float midi;
    float periodicity; /* 1 for a steady tone */
    float power;
} ws_solo_frame;

/* Starts zeroed. */
typedef struct {
    ws_fft *fft;
    WS_ARRAY(ws_solo_frame) frames;
} ws_solo;

[[nodiscard]] int ws_solo_add(ws_solo *solo, const ws_complex *spectrum, ws_error *error);
void ws_solo_free(ws_solo *solo);

typedef enum {
    WS_SOLO_NONE,  /* there is a band, or noise */
    WS_SOLO_VOICE, /* a voice alone */
    WS_SOLO_TONE,  /* something alone that the network mostly ignored */
} ws_solo_kind;

/* `midi` is the network's pitch for each frame, or 0. For a voice alone, its gaps and slips are
 * mended. For a tone, it is replaced. */
ws_solo_kind ws_solo_revise(const ws_solo *solo, float *midi);

#endif
