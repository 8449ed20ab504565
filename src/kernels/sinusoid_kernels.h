/* The loops of the sinusoidal separation. Every `count` is a multiple of WS_SINUSOID_BLOCK. */
#ifndef WS_KERNELS_SINUSOID_KERNELS_H
#define WS_KERNELS_SINUSOID_KERNELS_H

#include "kernels/dispatch.h"

#include <stddef.h>

constexpr int WS_SINUSOID_BLOCK = 64;
constexpr int WS_MAX_OVERTONES = 112;

/* The cosine and sine of a fundamental's phase, at each sample. */
typedef struct {
    float *cosines;
    float *sines;
    size_t count;
} ws_phasors;

typedef struct {
    /* best[i] = the greatest of scores[i + d] - costs[|d|], for d from -reach to reach. `scores`
     * must be readable that far beyond both ends. */
    void (*best_arrival)(const float *scores, const float *costs, int reach, size_t count,
                         float *best);
    /* Fills the phasors from phases in turns, which may be in the place of their cosines. */
    void (*turn)(const float *turns, const ws_phasors *phasors);
    /* For overtone h, from 1: pairs[2 h - 2] is the sum of samples cos(h phase), and
     * pairs[2 h - 1] that of samples sin(h phase). */
    void (*correlate)(const float *samples, const ws_phasors *phasors, size_t overtone_count,
                      float *pairs);
    /* samples = the sum of pairs[2 h - 2] cos(h phase) + pairs[2 h - 1] sin(h phase). */
    void (*synthesise)(const float *pairs, size_t overtone_count, const ws_phasors *phasors,
                       float *samples);
} ws_sinusoid_kernels;

WS_DECLARE_KERNELS(sinusoid)

#endif
