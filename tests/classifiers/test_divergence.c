#include "base/random.h"
#include "classifiers/gaussian.h"
#include "classifiers/gmm_methods.h"
#include "support/test.h"

#include <math.h>

constexpr int DIMENSION = WS_GAUSSIAN_DIMENSION;

/* Two equally likely Gaussians, at -apart and +apart in the first dimension. */
typedef struct {
    double mean;
    double deviation;
    double apart;
} source;

static void draw(const source *from, ws_random *random, float *row) {
    for (int d = 0; d < DIMENSION; d++) {
        row[d] = (float)(from->mean + from->deviation * ws_random_normal(random));
    }
    row[0] += (float)(ws_random_below(random, 2) ? from->apart : -from->apart);
}

/* Less a constant. */
static double log_density(const source *of, const float *row) {
    double squares = 0;
    for (int d = 0; d < DIMENSION; d++) {
        squares += pow(row[d] - of->mean, 2);
    }
    const double variance = of->deviation * of->deviation;
    return log(cosh((row[0] - of->mean) * of->apart / variance)) - DIMENSION * log(of->deviation) -
           (squares + of->apart * of->apart) / (2 * variance);
}

/* With `shear`, each value also gets that much of the one before, and an offset. */
static ws_frames frames_from(const source *from, size_t count, float shear) {
    ws_frames frames = {.dimension = DIMENSION};
    ws_random random = {count};
    for (size_t i = 0; i < count; i++) {
        float row[DIMENSION];
        draw(from, &random, row);
        for (int d = 1; d < DIMENSION; d++) {
            row[d] += shear * (row[d - 1] + 50);
        }
        ASSERT_OK(ws_frames_add(&frames, row, 1, DIMENSION, &test_error));
    }
    return frames;
}

/* The two sides differ in length, which equation 8 as printed would not bear. */
static double empirical_divergence(const source *p, const source *q, size_t component_count) {
    const ws_frames frames[] = {frames_from(p, 30000, 0), frames_from(q, 9001, 0)};
    ws_fitted_mixture mixtures[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(ws_fit_mixture(&frames[i], component_count, "test", &mixtures[i], &test_error));
    }
    const double divergence = ws_empirical_divergence(&mixtures[0], &mixtures[1]);
    ck_assert(divergence == ws_empirical_divergence(&mixtures[1], &mixtures[0]));
    ck_assert(ws_empirical_divergence(&mixtures[0], &mixtures[0]) == 0);
    for (int i = 0; i < 2; i++) {
        ws_gmm_free(&mixtures[i].gmm);
        free(frames[i].values.items);
    }
    return divergence;
}

static ws_gaussian gaussian_from(const source *from, size_t count, float shear) {
    const ws_frames frames = frames_from(from, count, shear);
    ws_gaussian gaussian;
    ws_gaussian_measure(&frames, &gaussian);
    ASSERT_OK(ws_gaussian_invert(&gaussian, "test", &test_error));
    free(frames.values.items);
    return gaussian;
}

START_TEST(both_forms_give_the_divergence_of_two_known_gaussians) {
    const source p = {0, 1, 0};
    const source q = {1, 2, 0};
    const double known = DIMENSION * ((4 + 0.25 + 1 * (1 + 0.25)) / 2 - 1);
    ck_assert_double_eq_tol(empirical_divergence(&p, &q, 1), known, 0.02 * known);
    /* An affine map of both sides leaves a divergence as it is. */
    const ws_gaussian first = gaussian_from(&p, 30000, 0.7F);
    const ws_gaussian second = gaussian_from(&q, 9001, 0.7F);
    ck_assert_double_eq_tol(ws_gaussian_divergence(&first, &second), known, 0.02 * known);
    ck_assert_double_eq_tol(ws_gaussian_divergence(&first, &first), 0, 1e-9);
    ck_assert_double_eq_tol(second.log_determinant, DIMENSION * log(4), 0.2);
}
END_TEST

START_TEST(the_empirical_divergence_of_mixtures_agrees_with_monte_carlo_sampling) {
    const source sources[] = {{0, 1, 8}, {0.3, 1.3, 11}};
    const int sample_count = 50000;
    ws_random random = {6};
    double sampled = 0;
    for (int i = 0; i < 2 * sample_count; i++) {
        float row[DIMENSION];
        draw(&sources[i % 2], &random, row);
        sampled += (log_density(&sources[i % 2], row) - log_density(&sources[1 - i % 2], row)) /
                   sample_count;
    }
    ck_assert_double_eq_tol(empirical_divergence(&sources[0], &sources[1], 2), sampled,
                            0.03 * sampled);
}
END_TEST

TEST_SUITE(both_forms_give_the_divergence_of_two_known_gaussians,
           the_empirical_divergence_of_mixtures_agrees_with_monte_carlo_sampling)
