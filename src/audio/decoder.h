/* Any input as blocks of floats, at the rate and with the channels that it has. Both may change
 * from block to block, as in a chained Ogg file. Most callers want audio/reader.h. */
#ifndef WS_AUDIO_DECODER_H
#define WS_AUDIO_DECODER_H

#include "audio/input.h"

typedef struct {
    int sample_rate;
    int channel_count;
    uint64_t speakers; /* a bit for each channel, as in WAV; 0 if the input does not say */
    size_t frame_count;
    float *channels[WS_MAX_CHANNELS];
} ws_block;

typedef struct ws_decoder ws_decoder;

/* `input` must outlive the decoder. Its part and mix are not applied here. */
[[nodiscard]] int ws_decoder_open(const ws_input *input, ws_decoder **decoder, ws_error *error);
void ws_decoder_close(ws_decoder *decoder);

/* The block is the caller's to change until the next call. It has no frames only at the end.
 * Its samples are finite, and its rate, channels and time are within the limits. */
[[nodiscard]] int ws_decoder_next(ws_decoder *decoder, ws_block *block, ws_error *error);

/* Whether the file's header shows that the input's part ends after this time. */
bool ws_decoder_runs_past(const ws_decoder *decoder, double time_s);
/* What was wrong with the part decoded so far, as a clause such as "is cut short", or null. */
const char *ws_decoder_damage(const ws_decoder *decoder);

#endif
