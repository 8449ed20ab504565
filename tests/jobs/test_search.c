/* Voices here lie along three axes, so every cosine is known. */
#include "support/shell.h"

#include "jobs/search.h"

#include <math.h>
#include <stdio.h>

static const float CALIBRATION[] = {14, -4, 0, 0, 0, 0};
static const float QUERY[] = {1, 0, 0};
static const float SURE[] = {0.7F, 0.7F, 0};
static const float LIKE_SURE[] = {0.3F, 0.95F, 0};
static const float LIKE_NOBODY[] = {0.3F, 0, 0.95F};

static ws_embedding voice_along(const float *axes) {
    const ws_embedding voice = {{axes[0], axes[1], axes[2]}, .voice_s = 60};
    return ws_embedding_unit(&voice);
}

static void put_track(const ws_collection *collection, size_t number, const float *axes) {
    const ws_voice_cell cell = {voice_along(axes), 0, 3000};
    ws_bytes voices = {};
    ws_bytes segments = {};
    char path[32];
    (void)snprintf(path, sizeof path, "/%zu", number);
    ASSERT_OK(ws_track_encode(collection->scorer, &cell, 1, &voices, &segments, &test_error));
    const ws_track_row track = {.path = path,
                                .fingerprint = path,
                                .weights_id = collection->weights_id,
                                .segments = segments.items,
                                .segments_size = segments.count,
                                .voices = voices.items,
                                .voices_size = voices.count};
    ASSERT_OK(ws_store_put_track(collection->store, &track, &test_error));
    free(voices.items);
    free(segments.items);
}

/* The score of the first of these tracks, in a collection of them alone. */
static double first_score(const float *const *tracks, size_t count) {
    const ws_scorer scorer = {nullptr, CALIBRATION, ws_dsp_kernels_for(ws_isa_best())};
    ws_collection collection = {.scorer = &scorer, .weights_id = "weights"};
    (void)remove("search.db");
    ASSERT_OK(ws_store_open("search.db", nullptr, &collection.store, &test_error));
    ASSERT_OK(ws_store_begin_write(collection.store, &test_error));
    for (size_t i = 0; i < count; i++) {
        put_track(&collection, i, tracks[i]);
    }
    ws_hits hits = {};
    const ws_embedding query = voice_along(QUERY);
    ASSERT_OK(ws_search_voice(&collection, &query, (int64_t)count, &hits, &test_error));
    ASSERT_OK(ws_store_end(collection.store, 0, &test_error));
    double score = NAN;
    for (size_t i = 0; i < hits.list.count; i++) {
        score = hits.list.items[i].id == 1 ? hits.list.items[i].score : score;
    }
    ws_hits_free(&hits);
    ws_store_close(collection.store);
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
