#include "base/random.h"
#include "classifiers/gmm.h"
#include "support/test.h"

#include <math.h>

constexpr int FRAME_COUNT = 5001;

START_TEST(recovers_a_known_mixture_and_its_likelihood) {
    ws_frames frames = {.dimension = 2};
    ws_random random = {5};
    double true_log_likelihood = 0;
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        const bool is_rare = i % 4 == 0;
        const double x = ws_random_normal(&random);
        const double y = ws_random_normal(&random);
        const float row[] = {(float)(is_rare ? 12 + 2 * x : x), (float)(100 + y)};
        ASSERT_OK(ws_frames_add(&frames, row, 1, 2, &test_error));
        true_log_likelihood += log((is_rare ? 0.25 / 2 : 0.75) / (2 * M_PI)) - (x * x + y * y) / 2;
    }
    ws_gmm gmm;
    ASSERT_OK(ws_gmm_fit(&frames, 2, "test", &gmm, &test_error));
    const size_t rare = gmm.weights[1] < gmm.weights[0];
    ck_assert_float_eq_tol(gmm.weights[rare], 0.25F, 0.01F);
    ck_assert_float_eq_tol(gmm.means[2 * rare], 12, 0.2F);
    ck_assert_float_eq_tol(gmm.variances[2 * rare], 4, 0.4F);
    ck_assert_float_eq_tol(gmm.variances[2 * rare + 1], 1, 0.1F);
    ck_assert_double_eq_tol(ws_gmm_log_likelihood(&gmm, &frames), true_log_likelihood, 15);
    ws_gmm_free(&gmm);
    free(frames.values.items);
}
END_TEST

START_TEST(identical_frames_give_a_finite_model_and_too_few_a_sentence) {
    ws_frames frames = {.dimension = 2};
    const float row[] = {3, -4};
    ws_gmm gmm;
    ASSERT_OK(ws_frames_add(&frames, row, 9, 0, &test_error));
    ASSERT_FAILS(ws_gmm_fit(&frames, 10, "Ada", &gmm, &test_error), "Ada has 9 voiced frames");
    ASSERT_OK(ws_frames_add(&frames, row, 9, 0, &test_error));
    ASSERT_OK(ws_gmm_fit(&frames, 10, "Ada", &gmm, &test_error));
    ck_assert(isfinite(ws_gmm_log_likelihood(&gmm, &frames)));
    ws_gmm_free(&gmm);
    free(frames.values.items);
}
END_TEST

TEST_SUITE(recovers_a_known_mixture_and_its_likelihood,
           identical_frames_give_a_finite_model_and_too_few_a_sentence)
