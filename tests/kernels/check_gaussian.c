#include "check.h"
#include "kernels/gaussian_kernels.h"

#include <string.h>

constexpr int DIMENSION = WS_GAUSSIAN_DIMENSION;
constexpr int TILE = WS_GMM_TILE;
constexpr int TILE_COUNT = 5;
constexpr int FRAME_COUNT = TILE_COUNT * TILE - 27;
constexpr int FUNCTION_COUNT = 6;

static void check_moments(const ws_gaussian_kernels *kernels, const float *tiles) {
    float centre[DIMENSION];
    fill_random(centre, DIMENSION, -1, 1);
    double sums[DIMENSION] = {};
    double products[WS_TRIANGLE_SIZE] = {};
    kernels->add_moments(tiles, FRAME_COUNT, centre, sums, products);
    const double *product = products;
    for (int row = 0; row < DIMENSION; row++) {
        for (int column = 0; column <= row; column++) {
            float expected[2] = {};
            for (int i = 0; i < FRAME_COUNT; i++) {
                const float *frame = tiles + i / TILE * TILE * DIMENSION + i % TILE;
                const float deviation = frame[row * TILE] - centre[row];
                expected[0] += deviation;
                expected[1] += deviation * (frame[column * TILE] - centre[column]);
            }
            const float actual[2] = {(float)sums[row], (float)*product++};
            expect_close("add_moments", actual, expected, 2, 1e-3F);
        }
    }
}

static void check_winners(ws_classify_kernel *kernel, ws_classify_kernel *plain,
                          const float *tile) {
    ws_discriminant functions[FUNCTION_COUNT];
    for (int k = 0; k < FUNCTION_COUNT; k++) {
        fill_random(&functions[k].constant, 1, -1, 1);
        fill_random(functions[k].slopes, DIMENSION, -1, 1);
        fill_random(functions[k].triangle, WS_TRIANGLE_SIZE, -1, 1);
    }
    int actual[TILE];
    int expected[TILE];
    kernel(functions, FUNCTION_COUNT, tile, actual);
    plain(functions, FUNCTION_COUNT, tile, expected);
    expect_true("classify", memcmp(actual, expected, sizeof actual) == 0);
    expect_true("classify", memcmp(actual, actual + 1, sizeof actual - sizeof *actual) != 0);
}

void check_gaussian(ws_isa isa) {
    const ws_gaussian_kernels *kernels = ws_gaussian_kernels_for(isa);
    const ws_gaussian_kernels *plain = ws_gaussian_kernels_for(WS_ISA_PLAIN);
    float tiles[TILE_COUNT * TILE * DIMENSION];
    fill_random(tiles, TILE_COUNT * TILE * DIMENSION, -3, 3);
    check_moments(kernels, tiles);
    check_winners(kernels->classify_linear, plain->classify_linear, tiles);
    check_winners(kernels->classify_quadratic, plain->classify_quadratic, tiles);
}
