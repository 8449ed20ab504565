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
} ws_voice_run;

/* False if there is one thread, or the sound is live, or so wide that tiles would not fit. */
bool ws_tiles_can_help(const ws_voice_run *wanted);
/* Gives, on the calling thread, exactly the frames that one stream would. */
[[nodiscard]] int ws_run_in_tiles(const ws_voice_run *wanted, ws_error *error);

#endif
