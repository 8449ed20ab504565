/* Mel-frequency cepstral coefficients of a 16 kHz stream, on the 34 ms frames of Mesaros, Virtanen
 * and Klapuri (2007). The paper leaves the rest open. Here a frame starts every 20 ms from the
 * first sample, has a periodic Hann window and is padded to 1,024 points; 48 mel bands (dsp/mel.h)
 * sum its power; the bands are taken in dB, floored 80 dB under the frame's strongest; and an
 * orthonormal DCT-II gives the coefficients. */
#ifndef WS_DSP_MFCC_H
#define WS_DSP_MFCC_H

#include "base/array.h"

constexpr int WS_MFCC_FRAME_SIZE = 544;
constexpr int WS_MFCC_HOP_SIZE = 320;
constexpr int WS_MFCC_BAND_COUNT = 48;

typedef struct ws_mfcc ws_mfcc;

/* For the coefficients from 0 to width - 1, of which there are at most WS_MFCC_BAND_COUNT. */
[[nodiscard]] int ws_mfcc_new(size_t width, ws_mfcc **mfcc, ws_error *error);
void ws_mfcc_free(ws_mfcc *mfcc);

/* Appends a row for each frame that these samples complete. */
[[nodiscard]] int ws_mfcc_push(ws_mfcc *mfcc, const float *samples, size_t count, ws_floats *rows,
                               ws_error *error);

/* The mean level of a frame's bands, from its coefficient 0. */
float ws_mfcc_level_db(const float *row);

#endif
