/* The networks' inner loops, other than their product: activations, and the inputs' features. */
#ifndef WS_KERNELS_NETWORK_KERNELS_H
#define WS_KERNELS_NETWORK_KERNELS_H

#include "kernels/product_kernels.h"

typedef struct {
    /* These take counts that are multiples of 16. */
    void (*softmax)(const float *logits, size_t count, uint8_t *shares);
    void (*sigmoid)(float *x, size_t count);
    /* maxima[c] is the largest of values[position][c]. */
    void (*maximum)(const uint8_t *values, size_t positions, size_t channels, uint8_t *maxima);
    /* 0 to WS_VALUE_LIMIT for powers from -72 dB to +4 dB. */
    void (*levels)(const float *powers, float gain, size_t count, uint8_t *levels);
    /* For `count` (real, imaginary) pairs: the level of each power times `tilt` times `gain`, and
     * the cosine of its phase's second difference over time, from 0 for -1 to 64 for 1. `phases`
     * holds 4 x count floats from call to call, zero at first. */
    void (*describe_bins)(const float *pairs, const float *tilt, float gain, size_t count,
                          float *phases, uint8_t *levels, uint8_t *steadiness);
} ws_network_kernels;

WS_DECLARE_KERNELS(network)

#endif
