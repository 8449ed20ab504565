/* Voices here lie along three axes, so every cosine is known. */
#include "support/scorer.h"
#include "support/test.h"

#include "singer/track_search.h"

#include <math.h>

static const float CALIBRATION[WS_DOUBT + 1] = {14, [WS_CONDITION_COUNT] = -4};
static const float QUERY[] = {1, 0, 0};
static const float SURE[] = {0.7F, 0.7F, 0};
static const float LIKE_SURE[] = {0.3F, 0.95F, 0};
static const float LIKE_NOBODY[] = {0.3F, 0, 0.95F};

static ws_embedding voice_along(const float *axes) {
    const ws_embedding voice = {{axes[0], axes[1], axes[2]}, .voice_s = 60};
    return ws_embedding_unit(&voice);
}

typedef struct {
    ws_scorer scorer;
    const float *const *tracks;
} collection;

[[nodiscard]] static int load_track(void *context, int64_t id, ws_track_voices *voices,
                                    ws_error *) {
    const collection *own = context;
    const ws_embedding voice = voice_along(own->tracks[id]);
    *voices = (ws_track_voices){1, {ws_profile_of(&own->scorer, &voice)}};
    return 0;
}

/* The score of the first of these tracks, in a collection of them alone. */
static double first_score(const float *const *tracks, size_t count) {
    collection own = {plain_scorer(CALIBRATION), tracks};
    const ws_embedding sought = voice_along(QUERY);
    const ws_profile voice = ws_profile_of(&own.scorer, &sought);
    const ws_track_query query = {&own.scorer, &voice, (int64_t)count, load_track, &own};
    ws_hit hits[4];
    for (int64_t id = 0; id < query.track_count; id++) {
        ws_track_voices voices;
        ASSERT_OK(load_track(&own, id, &voices, nullptr));
        hits[id] = ws_track_hit(&query, id, &voices);
    }
    ASSERT_OK(ws_hits_refine(&query, hits, count, &test_error));
    double score = NAN;
    for (size_t i = 0; i < count; i++) {
        score = hits[i].id == 0 ? hits[i].score : score;
    }
    return score;
}

START_TEST(a_sure_match_helps_only_the_tracks_that_are_like_it) {
    const double alone = first_score((const float *[]){LIKE_SURE}, 1);
    ck_assert_double_eq_tol(alone, 14 * atanh(0.3) - 4, 0.1);
    ck_assert_double_gt(first_score((const float *[]){LIKE_SURE, SURE}, 2), alone + 2);
    ck_assert_double_lt(first_score((const float *[]){LIKE_NOBODY, SURE}, 2), alone);
}
END_TEST

START_TEST(copies_do_not_vouch_for_each_other) {
    ck_assert_double_eq_tol(first_score((const float *[]){SURE, SURE, SURE}, 3),
                            first_score((const float *[]){SURE}, 1), 1e-4);
    ck_assert_double_eq_tol(first_score((const float *[]){LIKE_SURE, SURE, SURE, QUERY}, 4),
                            first_score((const float *[]){LIKE_SURE, SURE}, 2), 1e-4);
}
END_TEST

TEST_SUITE(a_sure_match_helps_only_the_tracks_that_are_like_it, copies_do_not_vouch_for_each_other)
