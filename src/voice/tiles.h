/* The voice network over one long recording on several threads. */
#ifndef WS_VOICE_TILES_H
#define WS_VOICE_TILES_H

#include "audio/reader.h"
#include "nn/network.h"
#include "voice/frame.h"

/* Gives `sink`, on the calling thread, exactly the frames that one ear would. The reader is 16 kHz
 * mono. */
int ws_hear_in_tiles(const ws_network *network, ws_reader *reader, ws_masks masks, int thread_count,
                     ws_frame_sink sink, ws_error *error);

#endif
