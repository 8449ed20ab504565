/* Fitting maximises the likelihood by expectation-maximisation. It starts from seeded k-means++
 * centres (Arthur and Vassilvitskii, 2007) with one narrow variance, so that the first step is
 * nearly one of k-means. */
#include "singer/gmm.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum {
    TILE = WS_GMM_TILE,
    MAX_ITERATIONS = 100,
    SEED = 2007
};
/* In mean log-likelihood a frame; scikit-learn's default. */
static const double TOLERANCE = 1e-3;
/* As shares of each dimension's variance over all the frames. */
static const double VARIANCE_FLOOR_SHARE = 0.01;
static const double STARTING_VARIANCE_SHARE = 0.1;
static const double MIN_VARIANCE = 1e-6;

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
    WS_TRY(ws_array_append(&frames->values, NULL, needed - frames->values.count, error));
    for (size_t row = 0; row < row_count; row++, frames->count++) {
        for (size_t d = 0; d < frames->dimension; d++) {
            frames->values.items[place_of(frames, frames->count, d)] = rows[row * width + d];
        }
    }
    return 0;
}

int ws_gmm_new(size_t component_count, size_t dimension, ws_gmm *gmm, ws_error *error) {
    const size_t size = component_count * dimension;
    float *memory = calloc(2 * component_count + 4 * size, sizeof *memory);
    if (!memory) {
        *gmm = (ws_gmm){0};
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

void ws_gmm_prepare(ws_gmm *gmm) {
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
    *gmm = (ws_gmm){0};
}

/* Returns the log-likelihood. Unless `sums` is NULL, adds a row of sums for each component. */
static double expect(const ws_gmm *gmm, const ws_frames *frames, double *sums) {
    const ws_gmm_kernels *kernels = ws_gmm_kernels_for(ws_isa_best());
    const size_t dimension = gmm->dimension;
    double total = 0;
    for (size_t first = 0; first < frames->count; first += TILE) {
        const float *tile = frames->values.items + first * dimension;
        const size_t count = WS_MIN(TILE, frames->count - first);
        float log_likelihoods[TILE];
        float shares[WS_GMM_MAX_COMPONENTS][TILE];
        kernels->evaluate(&gmm->terms, tile, log_likelihoods, shares[0]);
        for (size_t i = 0; i < count; i++) {
            total += log_likelihoods[i];
        }
        for (size_t k = 0; sums && k < gmm->component_count; k++) {
            for (size_t i = count; i < TILE; i++) {
                shares[k][i] = 0;
            }
            kernels->accumulate(tile, shares[k], gmm->means + k * dimension, dimension,
                                sums + k * (2 * dimension + 1));
        }
    }
    return total;
}

double ws_gmm_log_likelihood(const ws_gmm *gmm, const ws_frames *frames) {
    return expect(gmm, frames, NULL);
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
    ws_gmm_prepare(gmm);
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

/* Lowers each frame's squared distance to the nearest centre for a new one, and returns the sum. */
static double add_centre(const ws_frames *frames, const float *centre, float *nearest) {
    double sum = 0;
    for (size_t first = 0; first < frames->count; first += TILE) {
        const float *tile = frames->values.items + first * frames->dimension;
        float distances[TILE] = {0};
        for (size_t d = 0; d < frames->dimension; d++) {
            for (size_t i = 0; i < TILE; i++) {
                distances[i] += (tile[d * TILE + i] - centre[d]) * (tile[d * TILE + i] - centre[d]);
            }
        }
        for (size_t i = 0; i < TILE && first + i < frames->count; i++) {
            nearest[first + i] = WS_MIN(nearest[first + i], distances[i]);
            sum += nearest[first + i];
        }
    }
    return sum;
}

static void start(ws_gmm *gmm, const ws_frames *frames, const double *spreads, float *nearest) {
    ws_random random = {SEED};
    for (size_t frame = 0; frame < frames->count; frame++) {
        nearest[frame] = INFINITY;
    }
    size_t chosen = ws_random_below(&random, frames->count);
    for (size_t k = 0; k < gmm->component_count; k++) {
        float *mean = gmm->means + k * gmm->dimension;
        gmm->weights[k] = 1.0F / (float)gmm->component_count;
        for (size_t d = 0; d < gmm->dimension; d++) {
            mean[d] = frames->values.items[place_of(frames, chosen, d)];
            gmm->variances[k * gmm->dimension + d] = (float)(STARTING_VARIANCE_SHARE * spreads[d]);
        }
        double remaining = add_centre(frames, mean, nearest) * ws_random_uniform(&random);
        for (chosen = 0; chosen + 1 < frames->count && remaining >= nearest[chosen]; chosen++) {
            remaining -= nearest[chosen];
        }
    }
    ws_gmm_prepare(gmm);
}

static void iterate(ws_gmm *gmm, const ws_frames *frames, const double *spreads) {
    double previous = -INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double sums[WS_GMM_MAX_COMPONENTS * (2 * WS_GMM_MAX_DIMENSION + 1)] = {0};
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
    *gmm = (ws_gmm){0};
    if (frames->count < WS_MAX(component_count, 1)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "%s has %zu voiced frames, too few for a mixture of %zu Gaussians", owner,
                       frames->count, component_count);
    }
    float *nearest = malloc(frames->count * sizeof *nearest);
    if (!nearest || ws_gmm_new(component_count, frames->dimension, gmm, error)) {
        free(nearest);
        return ws_fail_memory(error);
    }
    double spreads[WS_GMM_MAX_DIMENSION] = {0};
    measure_spreads(frames, spreads);
    start(gmm, frames, spreads, nearest);
    free(nearest);
    iterate(gmm, frames, spreads);
    return 0;
}
