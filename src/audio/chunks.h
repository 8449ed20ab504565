/* Finds sound past the size that a WAV or AIFF file states, as a recorder that was stopped before
 * it could mend its header leaves it. FFmpeg ends at that size without a word. */
#ifndef WS_AUDIO_CHUNKS_H
#define WS_AUDIO_CHUNKS_H

#include "audio/source.h"

typedef enum {
    WS_SURPLUS_NONE,
    WS_SURPLUS_SAMPLES, /* the samples go on past the end of their chunk */
    WS_SURPLUS_OTHER,   /* something follows the last chunk, such as a second file */
} ws_surplus;

/* For a source that can seek. Other formats have none. */
[[nodiscard]] int ws_find_surplus(ws_source *source, ws_surplus *surplus, ws_error *error);

#endif
