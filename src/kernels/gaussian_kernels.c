#include "kernels/gaussian_kernels.h"

#include "kernels/vector.h"

#include <math.h>

constexpr int DIMENSION = WS_GAUSSIAN_DIMENSION;
constexpr int TILE = WS_GMM_TILE;
/* Vectors that are worked on together, to hide the latency of each multiply-add. */
constexpr int GROUP = 4;
constexpr int STEP = GROUP * WS_LANES;
/* Sums in single precision stay this short. */
constexpr int RUN = 256;

static void add_run(const float *tiles, size_t count, const float *centre, double *sums,
                    double *products) {
    ws_vfloat deviations[DIMENSION][RUN / WS_LANES];
    const size_t vector_count = (count + STEP - 1) / STEP * GROUP;
    ws_vint lanes;
    for (int i = 0; i < WS_LANES; i++) {
        lanes[i] = i;
    }
    for (int d = 0; d < DIMENSION; d++) {
        ws_vfloat sum = {};
        for (size_t i = 0; i < vector_count * WS_LANES; i += WS_LANES) {
            const ws_vfloat x = ws_vload(tiles + (i / TILE * DIMENSION + d) * TILE + i % TILE);
            sum += deviations[d][i / WS_LANES] =
                ws_vselect(lanes + (int)i < (int)count, x - centre[d], ws_vsplat(0));
        }
        sums[d] += ws_vsum(sum);
        for (int other = 0; other <= d; other++) {
            ws_vfloat parts[GROUP] = {};
            for (size_t i = 0; i < vector_count; i += GROUP) {
                for (int v = 0; v < GROUP; v++) {
                    parts[v] += deviations[d][i + v] * deviations[other][i + v];
                }
            }
            *products++ += ws_vsum((parts[0] + parts[1]) + (parts[2] + parts[3]));
        }
    }
}

static void add_moments(const float *tiles, size_t count, const float *centre, double *sums,
                        double *products) {
    for (size_t first = 0; first < count; first += RUN) {
        add_run(tiles + first * DIMENSION, count - first < RUN ? count - first : RUN, centre, sums,
                products);
    }
}

static inline void project(const float *frames, const float *weights, int count, float constant,
                           ws_vfloat *sums) {
    for (int v = 0; v < GROUP; v++) {
        sums[v] = ws_vsplat(constant);
    }
    for (int d = 0; d < count; d++) {
        for (int v = 0; v < GROUP; v++) {
            sums[v] += weights[d] * ws_vload(frames + d * TILE + v * WS_LANES);
        }
    }
}

static inline void evaluate(const ws_discriminant *function, bool is_quadratic, const float *frames,
                            ws_vfloat *values) {
    project(frames, function->slopes, is_quadratic ? 0 : DIMENSION, function->constant, values);
    for (int row = 0; is_quadratic && row < DIMENSION; row++) {
        ws_vfloat sums[GROUP];
        project(frames, function->triangle + row * (row + 1) / 2, row + 1, function->slopes[row],
                sums);
        for (int v = 0; v < GROUP; v++) {
            values[v] -= sums[v] * sums[v];
        }
    }
}

static inline void classify(const ws_discriminant *functions, size_t count, bool is_quadratic,
                            const float *tile, int *winners) {
    for (size_t first = 0; first < TILE; first += STEP) {
        ws_vfloat bests[GROUP];
        ws_vint indices[GROUP] = {};
        for (int v = 0; v < GROUP; v++) {
            bests[v] = ws_vsplat(-INFINITY);
        }
        for (size_t k = 0; k < count; k++) {
            ws_vfloat values[GROUP];
            evaluate(&functions[k], is_quadratic, tile + first, values);
            for (int v = 0; v < GROUP; v++) {
                const ws_vint is_better = values[v] > bests[v];
                indices[v] = (is_better & (int)k) | (~is_better & indices[v]);
                bests[v] = ws_vmax(values[v], bests[v]);
            }
        }
        memcpy(winners + first, indices, sizeof indices);
    }
}

static void classify_linear(const ws_discriminant *functions, size_t count, const float *tile,
                            int *winners) {
    classify(functions, count, false, tile, winners);
}

static void classify_quadratic(const ws_discriminant *functions, size_t count, const float *tile,
                               int *winners) {
    classify(functions, count, true, tile, winners);
}

WS_DEFINE_KERNELS(gaussian) = {.add_moments = add_moments,
                               .classify_linear = classify_linear,
                               .classify_quadratic = classify_quadratic};
