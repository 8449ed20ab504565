#include "base/random.h"

#include <math.h>

uint64_t ws_random_bits(ws_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double ws_random_uniform(ws_random *random) {
    return (double)(ws_random_bits(random) >> 11) * 0x1p-53;
}

size_t ws_random_below(ws_random *random, size_t bound) {
    return (size_t)(ws_random_uniform(random) * (double)bound);
}

double ws_random_normal(ws_random *random) {
    const double radius = sqrt(-2 * log(1 - ws_random_uniform(random)));
    return radius * cos(2 * M_PI * ws_random_uniform(random));
}
