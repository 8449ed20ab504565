/* Fitting maximises the likelihood by expectation-maximisation. It starts from seeded, greedy
 * k-means++ centres (Arthur and Vassilvitskii, 2007) with one narrow variance, so that the first
 * step is nearly one of k-means. */
#include "classifiers/gmm.h"

#include "base/random.h"
#include "kernels/dsp_kernels.h"

#include <math.h>
#include <string.h>

constexpr int TILE = WS_GMM_TILE;
constexpr int MAX_ITERATIONS = 100;
constexpr int DRAWS_PER_CENTRE = 4;
constexpr int SEED = 2007;
/* In mean log-likelihood a frame; scikit-learn's default. */
constexpr double TOLERANCE = 1e-3;
/* As shares of the variance over all the frames: each dimension's own, and their mean. */
constexpr double VARIANCE_FLOOR_SHARE = 0.01;
constexpr double STARTING_VARIANCE_SHARE = 0.1;
constexpr double MIN_VARIANCE = 1e-6;

static size_t place_of(const ws_frames *frames, size_t frame, size_t d) {
    return (frame / TILE * frames->dimension + d) * TILE + frame % TILE;
}

int ws_frames_add(ws_frames *frames, const float *rows, size_t row_count, size_t width,
                  ws_error *error) {
    const size_t tile_count = (frames->count + row_count + TILE - 1) / TILE;
    const size_t needed = tile_count * TILE * frames->dimension;
    if (!frames->count) {
        frames->values.count = 0;
    }
    WS_TRY(ws_array_append(&frames->values, nullptr, needed - frames->values.count, error));
    for (size_t row = 0; row < row_count; row++, frames->count++) {
        for (size_t d = 0; d < frames->dimension; d++) {
            frames->values.items[place_of(frames, frames->count, d)] = rows[row * width + d];
        }
    }
    return 0;
}

[[nodiscard]] static int allocate(size_t component_count, size_t dimension, ws_gmm *gmm,
                                  ws_error *error) {
    const size_t size = component_count * dimension;
    float *memory = calloc(2 * component_count + 4 * size, sizeof *memory);
    if (!memory) {
        *gmm = (ws_gmm){};
        return ws_fail_memory(error);
    }
    float *derived = memory + component_count + 2 * size;
    *gmm = (ws_gmm){component_count,
                    dimension,
                    .weights = memory,
                    .means = memory + component_count,
                    .variances = memory + component_count + size,
                    .terms = {component_count, dimension, .scales = derived,
                              .shifts = derived + size, .offsets = derived + 2 * size}};
    return 0;
}

static void derive_terms(ws_gmm *gmm) {
    const size_t size = gmm->component_count * gmm->dimension;
    float *scales = gmm->variances + size;
    float *shifts = scales + size;
    float *offsets = shifts + size;
    for (size_t k = 0; k < gmm->component_count; k++) {
        double offset = log((double)gmm->weights[k]);
        for (size_t i = k * gmm->dimension; i < (k + 1) * gmm->dimension; i++) {
            offset -= 0.5 * log(2 * M_PI * gmm->variances[i]);
            scales[i] = (float)sqrt(0.5 / gmm->variances[i]);
            shifts[i] = scales[i] * gmm->means[i];
        }
        offsets[k] = (float)offset;
    }
}

void ws_gmm_free(ws_gmm *gmm) {
    free(gmm->weights);
    *gmm = (ws_gmm){};
}

/* Returns the log-likelihood. Unless `sums` is null, adds a row of sums for each component. */
static double expect(const ws_gmm *gmm, const ws_frames *frames, double *sums) {
    const ws_isa isa = ws_isa_best();
    const ws_gmm_kernels *kernels = ws_gmm_kernels_for(isa);
    const ws_dsp_kernels *dsp = ws_dsp_kernels_for(isa);
    const size_t dimension = gmm->dimension;
    const size_t stride = gmm->component_count * TILE;
    const size_t run = WS_GMM_MAX_COMPONENTS / gmm->component_count * TILE;
    alignas(64) float shares[WS_GMM_MAX_COMPONENTS * TILE];
    double total = 0;
    for (size_t first = 0; first < frames->count; first += run) {
        const float *tiles = frames->values.items + first * dimension;
        const size_t count = WS_MIN(run, frames->count - first);
        const size_t tile_count = (count + TILE - 1) / TILE;
        for (size_t t = 0; t < tile_count; t++) {
            float log_likelihoods[TILE];
            kernels->evaluate(&gmm->terms, tiles + t * TILE * dimension, log_likelihoods,
                              shares + t * stride);
            total += dsp->sum(log_likelihoods, WS_MIN(TILE, count - t * TILE));
        }
        for (size_t k = 0; sums && k < gmm->component_count; k++) {
            float *last_row = shares + (tile_count - 1) * stride + k * TILE;
            for (size_t i = count - (tile_count - 1) * TILE; i < TILE; i++) {
                last_row[i] = 0;
            }
            kernels->accumulate(tiles, tile_count, shares + k * TILE, stride,
                                gmm->means + k * dimension, dimension,
                                sums + k * (2 * dimension + 1));
        }
    }
    return total;
}

double ws_gmm_log_likelihood(const ws_gmm *gmm, const ws_frames *frames) {
    return expect(gmm, frames, nullptr);
}

static void maximise(ws_gmm *gmm, const double *sums, size_t frame_count, const double *spreads) {
    for (size_t k = 0; k < gmm->component_count; k++, sums += 2 * gmm->dimension + 1) {
        gmm->weights[k] = (float)(sums[0] / (double)frame_count);
        for (size_t d = 0; d < gmm->dimension; d++) {
            const double step = sums[1 + 2 * d] / sums[0];
            const double variance = sums[2 + 2 * d] / sums[0] - step * step;
            gmm->means[k * gmm->dimension + d] += (float)step;
            gmm->variances[k * gmm->dimension + d] =
                (float)fmax(variance, VARIANCE_FLOOR_SHARE * spreads[d]);
        }
    }
    derive_terms(gmm);
}

static void measure_spreads(const ws_frames *frames, double *spreads) {
    for (size_t d = 0; d < frames->dimension; d++) {
        double sum = 0;
        double sum_of_squares = 0;
        for (size_t frame = 0; frame < frames->count; frame++) {
            const double value = frames->values.items[place_of(frames, frame, d)];
            sum += value;
            sum_of_squares += value * value;
        }
        const double mean = sum / (double)frames->count;
        spreads[d] = fmax(sum_of_squares / (double)frames->count - mean * mean, MIN_VARIANCE);
    }
}

/* The sum of the frames' squared distances to their nearest centres, were `frame` a centre too.
 * With `keeps`, it becomes one. The padding after the last frame is at distance 0. */
static double try_centre(const ws_frames *frames, size_t frame, bool keeps, float *nearest) {
    const ws_dsp_kernels *kernels = ws_dsp_kernels_for(ws_isa_best());
    double sum = 0;
    for (size_t first = 0; first < frames->count; first += TILE) {
        const float *tile = frames->values.items + first * frames->dimension;
        float distances[TILE] = {};
        for (size_t d = 0; d < frames->dimension; d++) {
            const float centre = frames->values.items[place_of(frames, frame, d)];
            for (size_t i = 0; i < TILE; i++) {
                distances[i] += (tile[d * TILE + i] - centre) * (tile[d * TILE + i] - centre);
            }
        }
        for (size_t i = 0; i < TILE; i++) {
            distances[i] = WS_MIN(nearest[first + i], distances[i]);
        }
        sum += kernels->sum(distances, TILE);
        if (keeps) {
            memcpy(nearest + first, distances, sizeof distances);
        }
    }
    return sum;
}

/* The best of a few frames, drawn with chances that follow their squared distances. */
static size_t draw_centre(const ws_frames *frames, float *nearest, double total,
                          ws_random *random) {
    size_t best = 0;
    double best_sum = INFINITY;
    for (int draw = 0; draw < DRAWS_PER_CENTRE; draw++) {
        double remaining = total * ws_random_uniform(random);
        size_t frame = 0;
        for (; frame + 1 < frames->count && remaining >= nearest[frame]; frame++) {
            remaining -= nearest[frame];
        }
        const double sum = try_centre(frames, frame, false, nearest);
        if (sum < best_sum) {
            best = frame;
            best_sum = sum;
        }
    }
    return best;
}

static void start(ws_gmm *gmm, const ws_frames *frames, const double *spreads, float *nearest) {
    ws_random random = {SEED};
    for (size_t frame = 0; frame < frames->count; frame++) {
        nearest[frame] = INFINITY;
    }
    double starting_variance = 0;
    for (size_t d = 0; d < gmm->dimension; d++) {
        starting_variance += STARTING_VARIANCE_SHARE * spreads[d] / (double)gmm->dimension;
    }
    double total = 0;
    for (size_t k = 0; k < gmm->component_count; k++) {
        const size_t chosen = k ? draw_centre(frames, nearest, total, &random)
                                : ws_random_below(&random, frames->count);
        total = try_centre(frames, chosen, true, nearest);
        gmm->weights[k] = 1.0F / (float)gmm->component_count;
        for (size_t d = 0; d < gmm->dimension; d++) {
            gmm->means[k * gmm->dimension + d] = frames->values.items[place_of(frames, chosen, d)];
            gmm->variances[k * gmm->dimension + d] = (float)starting_variance;
        }
    }
    derive_terms(gmm);
}

static void iterate(ws_gmm *gmm, const ws_frames *frames, const double *spreads) {
    double previous = -INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double sums[WS_GMM_MAX_COMPONENTS * (2 * WS_GMM_MAX_DIMENSION + 1)] = {};
        const double mean = expect(gmm, frames, sums) / (double)frames->count;
        maximise(gmm, sums, frames->count, spreads);
        if (fabs(mean - previous) < TOLERANCE) {
            break;
        }
        previous = mean;
    }
}

int ws_gmm_fit(const ws_frames *frames, size_t component_count, const char *owner, ws_gmm *gmm,
               ws_error *error) {
    *gmm = (ws_gmm){};
    if (frames->count < WS_MAX(component_count, 1)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "%s has %zu voiced frames, too few for a mixture of %zu Gaussians", owner,
                       frames->count, component_count);
    }
    float *nearest = calloc(frames->count + TILE, sizeof *nearest);
    if (!nearest || allocate(component_count, frames->dimension, gmm, error)) {
        free(nearest);
        return ws_fail_memory(error);
    }
    double spreads[WS_GMM_MAX_DIMENSION] = {};
    measure_spreads(frames, spreads);
    start(gmm, frames, spreads, nearest);
    free(nearest);
    iterate(gmm, frames, spreads);
    return 0;
}
