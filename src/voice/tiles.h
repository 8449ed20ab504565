/* The voice network over one long recording on several threads. */
#ifndef WS_VOICE_TILES_H
#define WS_VOICE_TILES_H

#include "audio/reader.h"
#include "nn/network.h"
#include "voice/masker.h"

typedef struct {
    const ws_network *network;
    ws_reader *reader;
    ws_masks masks;
    ws_frame_sink frames;
    ws_masker *masker;  /* Null, or fed the reader's sound ahead of the frames */
    bool needs_spectra; /* beside the masks */
} ws_audition;

/* False if there is one thread, or the sound is live, or so wide that tiles would not fit. */
bool ws_tiles_can_help(const ws_audition *audition);
/* Gives, on the calling thread, exactly the frames that one ear would. */
[[nodiscard]] int ws_hear_in_tiles(const ws_audition *audition, ws_error *error);

#endif
