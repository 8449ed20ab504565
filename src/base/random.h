/* Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Start one with
 * `ws_random random = {seed};`. */
#ifndef WS_BASE_RANDOM_H
#define WS_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} ws_random;

uint64_t ws_random_bits(ws_random *random);
/* In [0, 1). */
double ws_random_uniform(ws_random *random);
/* In [0, bound). */
size_t ws_random_below(ws_random *random, size_t bound);
/* From N(0, 1). */
double ws_random_normal(ws_random *random);

#endif
