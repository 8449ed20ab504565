#ifndef WS_EVAL_DISTORTION_H
#define WS_EVAL_DISTORTION_H

#include <stddef.h>

/* The scale-invariant signal-to-distortion ratio of Le Roux et al. (2019), held within +-100 dB. */
double ws_si_sdr_db(const float *reference, const float *estimate, size_t count);

#endif
