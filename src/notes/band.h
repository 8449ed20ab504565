/* Whether pitched instruments play beside the voice, and how they are tuned. */
#ifndef WS_NOTES_BAND_H
#define WS_NOTES_BAND_H

#include "voice/frame.h"

typedef struct {
    bool is_present;
    double offset; /* from A = 440 Hz, in semitones from -0.5 to 0.5 */
} ws_band;

/* Starts zeroed. */
typedef struct {
    double x, y; /* the band's peaks, as vectors that turn once in a semitone */
    /* Those, and the magnitudes of both sides' peaks, while the voice sings. */
    double under_x, under_y;
    double voice_sum, band_sum;
} ws_band_meter;

/* Takes a frame that has its mask. */
void ws_band_meter_add(ws_band_meter *meter, const ws_voice_frame *frame);
ws_band ws_band_of(const ws_band_meter *meter);

#endif
