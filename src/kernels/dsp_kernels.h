/* Loops over samples and spectra. No pointer needs alignment, and any count is allowed unless said.
 */
#ifndef WS_KERNELS_DSP_KERNELS_H
#define WS_KERNELS_DSP_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>

constexpr int WS_FILTER_MULTIPLE = 16;

/* The values that one filter weighs. `count` is a multiple of WS_FILTER_MULTIPLE. */
typedef struct {
    size_t first, count;
} ws_filter;

typedef struct {
    /* product[i] = a[i] b[i] */
    void (*multiply)(const float *a, const float *b, size_t count, float *product);
    /* sum[i] += gain x[i] */
    void (*add_scaled)(const float *x, float gain, size_t count, float *sum);
    /* sum[i] += a[i] b[i] */
    void (*add_product)(const float *a, const float *b, size_t count, float *sum);
    /* y[i] = x[i stride] */
    void (*gather)(const float *x, size_t stride, size_t count, float *y);
    float (*dot)(const float *a, const float *b, size_t count);
    float (*sum)(const float *x, size_t count);
    /* The largest |x[i]|, or 0 for none. */
    float (*peak)(const float *x, size_t count);
    /* y[f] is the weighted sum of filter f's values of x. The filters' weights follow each other.
     */
    void (*apply_filters)(const ws_filter *filters, size_t count, const float *weights,
                          const float *x, float *y);
    /* Squared magnitudes of `count` (real, imaginary) pairs. */
    void (*power)(const float *pairs, size_t count, float *power);
    /* For complex a = x[k] and b = x[count - k], with k from 0 to count, a multiple of 8:
     * y[k] = shares[k] a + (1 - shares[k]) conj(b), where shares[count - k] is conj(shares[k]).
     * The inverse swaps a and b, and divides by count. */
    void (*untangle)(const float *x, const float *shares, size_t count, bool is_inverse, float *y);
    /* x[i] = ln(max(x[i], floor)), for a floor of at least FLT_MIN. */
    void (*log)(float *x, size_t count, float floor);
    /* Copies x to y, which may be x, with zero for each value that is NaN or above `limit` in size.
     * Returns how many of those there were, modulo 2^32. */
    size_t (*clean)(const float *x, size_t count, float limit, float *y);
} ws_dsp_kernels;

WS_DECLARE_KERNELS(dsp)

#endif
