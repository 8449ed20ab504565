#include "check.h"

#include "kernels/gmm_kernels.h"

constexpr int COMPONENTS = 5;
constexpr int DIMENSION = 7;
constexpr int TILE = WS_GMM_TILE;
constexpr int SUM_COUNT = 2 * DIMENSION + 1;

typedef struct {
    float log_likelihoods[TILE];
    float shares[COMPONENTS * TILE];
    float sums[SUM_COUNT];
} results;

static results run(ws_isa isa, const ws_gmm_terms *terms, const float *tile) {
    const ws_gmm_kernels *kernels = ws_gmm_kernels_for(isa);
    results result;
    double sums[SUM_COUNT] = {};
    kernels->evaluate(terms, tile, result.log_likelihoods, result.shares);
    kernels->accumulate(tile, 1, result.shares, 0, terms->shifts, DIMENSION, sums);
    for (size_t i = 0; i < SUM_COUNT; i++) {
        result.sums[i] = (float)sums[i];
    }
    return result;
}

void check_gmm(ws_isa isa) {
    float offsets[COMPONENTS];
    float scales[COMPONENTS * DIMENSION];
    float shifts[COMPONENTS * DIMENSION];
    float tile[DIMENSION * TILE];
    fill_random(offsets, COMPONENTS, -20, -15);
    fill_random(scales, COMPONENTS * DIMENSION, 0.2F, 1);
    fill_random(shifts, COMPONENTS * DIMENSION, -1, 1);
    fill_random(tile, DIMENSION * TILE, -3, 3);
    const ws_gmm_terms terms = {COMPONENTS, DIMENSION, offsets, scales, shifts};
    const results actual = run(isa, &terms, tile);
    const results expected = run(WS_ISA_PLAIN, &terms, tile);
    expect_close("log-likelihoods", actual.log_likelihoods, expected.log_likelihoods, TILE, 1e-5F);
    expect_close("shares", actual.shares, expected.shares, COMPONENTS * TILE, 1e-4F);
    expect_close("accumulate", actual.sums, expected.sums, SUM_COUNT, 1e-4F);
}
