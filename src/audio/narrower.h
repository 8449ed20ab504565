/* Turns blocks of any rate and channels into the 16 kHz mono of analysis. The reader takes the same
 * two steps apart, because another thread may do its first. */
#ifndef WS_AUDIO_NARROWER_H
#define WS_AUDIO_NARROWER_H

#include "audio/downmix.h"
#include "audio/resampler.h"

typedef struct {
    const ws_dsp_kernels *dsp;
    ws_downmix downmix;
    ws_resampler resampler;
    ws_floats mixed;
    ws_floats mono; /* what the last call gave */
} ws_narrower;

ws_narrower ws_narrower_make(bool is_live);
void ws_narrower_free(ws_narrower *narrower);

/* The block may be empty. The last also brings out what the resampler has held back. */
[[nodiscard]] int ws_narrower_take(ws_narrower *narrower, const ws_block *block, bool is_last,
                                   ws_error *error);

#endif
