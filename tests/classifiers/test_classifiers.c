#include "base/random.h"
#include "classifiers/discriminants.h"
#include "classifiers/gaussian_methods.h"
#include "classifiers/gmm_methods.h"
#include "classifiers/linear_svm.h"
#include "classifiers/svm.h"
#include "support/test.h"

#include <math.h>
#include <stdcountof.h>

constexpr int WIDTH = WS_REPORT_MFCC_COUNT;
constexpr int MAX_SONGS = 9;
static const char *const NAMES[] = {"Ada", "Bo", "Cy"};
static const ws_method *const ALL[] = {
    &ws_method_ldf,      &ws_method_qdf,          &ws_method_gmm_a,        &ws_method_gmm_s,
    &ws_method_gmm_kl_a, &ws_method_gmm_kl_s_1nn, &ws_method_gmm_kl_s_3nn, &ws_method_g_kl_a,
    &ws_method_g_mah,    &ws_method_svm};

/* Every coefficient of every frame is drawn from one Gaussian. */
typedef struct {
    size_t singer;
    double mean;
    double deviation;
    size_t frame_count;
} song;

static ws_features record(song sung, uint64_t seed) {
    ws_features features = {.width = WIDTH, .row_count = sung.frame_count};
    ws_random random = {seed};
    ASSERT_OK(ws_array_append(&features.values, nullptr, WIDTH * sung.frame_count, &test_error));
    for (size_t i = 0; i < features.values.count; i++) {
        features.values.items[i] = (float)(sung.mean + sung.deviation * ws_random_normal(&random));
    }
    return features;
}

static ws_score scores[countof(NAMES)];

/* Enrols the songs, and fills `scores` for the tested one. */
static int try_method(const ws_method *method, const song *songs, size_t count, song tested) {
    ws_features features[MAX_SONGS + 1];
    ws_example examples[MAX_SONGS];
    for (size_t i = 0; i < count; i++) {
        features[i] = record(songs[i], i + 1);
        examples[i] = (ws_example){&features[i], songs[i].singer, i};
    }
    features[count] = record(tested, 99);
    const ws_features *recording = &features[count];
    const ws_training_set set = {examples, count, NAMES, songs[count - 1].singer + 1,
                                 .thread_count = 2};
    whosings_silence_libraries();
    void *model = nullptr;
    int status = method->fit(&set, &model, &test_error);
    status = status ? status : method->score(model, &recording, 1, scores, &test_error);
    method->free(model);
    for (size_t i = 0; i <= count; i++) {
        ws_features_free(&features[i]);
    }
    return status;
}

START_TEST(every_method_names_each_of_three_distinct_singers) {
    song songs[MAX_SONGS];
    for (size_t i = 0; i < MAX_SONGS; i++) {
        const size_t singer = i / 3;
        songs[i] = (song){singer, 2.0 * (double)singer, singer == 1 ? 1.3 : 1, 300 + 20 * i};
    }
    for (size_t m = 0; m < countof(ALL); m++) {
        for (size_t singer = 0; singer < 3; singer++) {
            ASSERT_OK(try_method(ALL[m], songs, MAX_SONGS, songs[3 * singer]));
            ck_assert_msg(scores[singer].probability > 0.5, "%s, %zu", ALL[m]->name, singer);
            ck_assert_double_eq_tol(
                scores[0].probability + scores[1].probability + scores[2].probability, 1, 1e-9);
        }
    }
}
END_TEST

START_TEST(frames_fall_on_each_side_of_the_boundary_as_theory_says) {
    /* The means are two deviations apart, so the nearer gets Phi(1) of the frames. */
    const song apart[] = {{0, 0, 1, 20000}, {1, 2 / sqrt(12), 1, 20000}};
    ASSERT_OK(try_method(&ws_method_ldf, apart, 2, apart[0]));
    ck_assert_double_eq_tol(scores[0].score, 0.8413, 0.01);
    /* The boundary is at |x|^2 = 24 ln 2, and chi-squared with 12 degrees is under it this often.
     */
    const song nested[] = {{0, 5, 1, 20000}, {1, 5, M_SQRT2, 20000}};
    ASSERT_OK(try_method(&ws_method_qdf, nested, 2, nested[0]));
    ck_assert_double_eq_tol(scores[0].score, 0.8362, 0.01);
}
END_TEST

START_TEST(two_of_three_neighbours_outvote_the_nearest_and_a_tie_goes_to_it) {
    const song tested = {0, 0, 1, 1000};
    const song pair[] = {{0, 0, 1, 1000}, {0, 9, 1, 1000}, {1, 1, 1, 1000}, {1, -1, 1, 1000}};
    ASSERT_OK(try_method(&ws_method_gmm_kl_s_1nn, pair, 4, tested));
    ck_assert_double_gt(scores[0].score, scores[1].score);
    ASSERT_OK(try_method(&ws_method_gmm_kl_s_3nn, pair, 4, tested));
    ck_assert(floor(scores[0].score) == 1 && floor(scores[1].score) == 2);
    const song tie[] = {{0, 2, 1, 1000}, {1, 0, 1, 1000}, {2, -1, 1, 1000}};
    ASSERT_OK(try_method(&ws_method_gmm_kl_s_3nn, tie, 3, tested));
    ck_assert(scores[1].score > scores[2].score && scores[2].score > scores[0].score);
}
END_TEST

START_TEST(two_songs_are_two_deviations_apart_in_each_of_90_elements) {
    ws_features features[] = {record((song){0, 0, 1, 99}, 1), record((song){1, 3, 2, 99}, 2)};
    const ws_example examples[] = {{&features[0], 0, 0}, {&features[1], 1, 1}};
    const ws_training_set set = {examples, 2, NAMES, .singer_count = 2};
    void *model = nullptr;
    ASSERT_OK(ws_method_g_mah.fit(&set, &model, &test_error));
    ASSERT_OK(ws_method_g_mah.score(model, &examples[0].features, 1, scores, &test_error));
    ck_assert_double_eq_tol(scores[0].score, 0, 1e-9);
    ck_assert_double_eq_tol(scores[1].score, -sqrt(90 * 4), 1e-6);
    ws_method_g_mah.free(model);
    ws_features_free(&features[0]);
    ws_features_free(&features[1]);
}
END_TEST

/* Standardised, the points are -1 and 1, and w^2 / 2 + 2 (1 - w)^2 is least at w = 0.8. The second
 * element never varies, and the third is never known. */
START_TEST(the_svm_finds_the_known_optimum_and_ignores_what_is_missing) {
    const ws_example examples[] = {{nullptr, 0, 0}, {nullptr, 1, 1}};
    const ws_training_set set = {examples, 2, NAMES, .singer_count = 2};
    const float vectors[] = {10, 7, NAN, 30, 7, NAN};
    ws_linear_svm svm;
    whosings_silence_libraries();
    ASSERT_OK(ws_linear_svm_fit(&set, vectors, 3, &svm, &test_error));
    ws_linear_svm_decide(&svm, (const float[]){40, 99, 5}, 1, scores);
    ws_linear_svm_decide(&svm, (const float[]){NAN, 7, NAN}, 1, scores);
    ck_assert_double_eq_tol(scores[0].score, -1.6, 1e-3);
    ck_assert_double_eq_tol(scores[1].score, 1.6, 1e-3);
    ws_linear_svm_free(&svm);
}
END_TEST

START_TEST(a_summary_holds_means_deviations_and_changes) {
    float rows[] = {1, 5, 99, 3, 5, 99, 1, 5, 99, 3, 5, 99};
    const ws_features features = {{rows, 12, 12}, .width = 3, .row_count = 4};
    const float expected[] = {2, 5, 1, 0, 2, 0};
    float vector[6];
    ck_assert_uint_eq(ws_summarise(&features, WS_CHANGES, 2, vector), 6);
    ck_assert_mem_eq(vector, expected, sizeof vector);
}
END_TEST

START_TEST(what_cannot_be_fitted_gets_a_sentence) {
    const song fine = {0, 0, 1, 200};
    const song flat[] = {{0, 3, 0, 200}, {1, 3, 0, 200}};
    const song brief[] = {fine, {1, 1, 1, 8}};
    ASSERT_FAILS(try_method(&ws_method_svm, &fine, 1, fine), "only Ada is enrolled");
    ASSERT_FAILS(try_method(&ws_method_svm, flat, 2, fine), "sound the same");
    ASSERT_FAILS(try_method(&ws_method_g_mah, &fine, 1, fine), "two enrolled songs");
    ASSERT_FAILS(try_method(&ws_method_gmm_kl_s_3nn, flat, 2, fine), "songs, not 2");
    ASSERT_FAILS(try_method(&ws_method_gmm_s, brief, 2, fine), "a song by Bo has 8 voiced frames");
    ASSERT_FAILS(try_method(&ws_method_qdf, brief, 2, fine), "Bo has 8 voiced frames");
    ASSERT_FAILS(try_method(&ws_method_ldf, flat, 2, fine), "singular");
    ASSERT_FAILS(try_method(&ws_method_g_kl_a, flat, 2, fine), "sound of Ada varies too little");
    ck_assert_int_eq(try_method(&ws_method_g_kl_a, &fine, 1, flat[0]), WHOSINGS_ERROR_INPUT);
    ASSERT_CONTAINS(test_error.message, "singular");
}
END_TEST

TEST_SUITE(every_method_names_each_of_three_distinct_singers,
           frames_fall_on_each_side_of_the_boundary_as_theory_says,
           two_of_three_neighbours_outvote_the_nearest_and_a_tie_goes_to_it,
           two_songs_are_two_deviations_apart_in_each_of_90_elements,
           the_svm_finds_the_known_optimum_and_ignores_what_is_missing,
           a_summary_holds_means_deviations_and_changes, what_cannot_be_fitted_gets_a_sentence)
