#include "audio/reader.h"
#include "catalog/enrolled.h"
#include "singer/models.h"
#include "support/shell.h"

#include <whosings/jobs.h>

static whosings *open_context(void) {
    whosings_settings settings = whosings_default_settings();
    settings.method = "gmm-a";
    settings.separation = "none";
    whosings *context;
    ASSERT_OK(whosings_open(&settings, &context, &test_error));
    return context;
}

static void assert_identifies(whosings *context, whosings_audio audio, const char *singer) {
    whosings_identity *identity;
    ASSERT_OK(whosings_identify(context, &audio, &identity, &test_error));
    ck_assert_str_eq(identity->singer, singer);
    whosings_identity_free(identity);
}

START_TEST(enrols_and_identifies_and_follows_other_writers) {
    test_write_singers(2);
    whosings *context = open_context();
    const whosings_audio alto[] = {{.path = "singers/Alto/1.wav"}, {.path = "missing.wav"}};
    whosings_identity *identity;
    ASSERT_FAILS(whosings_enroll(context, "Alto", alto, 2, &test_error), "missing.wav");
    ASSERT_FAILS(whosings_identify(context, alto, &identity, &test_error), "nobody is enrolled");
    ASSERT_OK(whosings_enroll(context, "Alto", alto, 1, &test_error));
    assert_identifies(context, (whosings_audio){.path = "new/Alto.wav"}, "Alto");

    ASSERT_RUNS("whosings enroll" GMM_A "--singer Bass singers/Bass");
    ws_floats samples = {};
    ASSERT_OK(ws_read_all(&(ws_input){.name = "new/Bass.wav"}, &samples, &test_error));
    assert_identifies(context,
                      (whosings_audio){.samples = samples.items,
                                       .frame_count = samples.count,
                                       .sample_rate = 16000,
                                       .channel_count = 1},
                      "Bass");
    free(samples.items);
    whosings_close(context);
}
END_TEST

static int refuse(void *, const char *, size_t size) {
    return size > 0;
}

static int run_enroll(bool is_cancelled, const whosings_callbacks *callbacks) {
    whosings_job *job;
    ASSERT_OK(whosings_job_new("enroll", &job, &test_error));
    ASSERT_FAILS(whosings_job_set(job, "port", "80", &test_error), "enroll has no option --port");
    ASSERT_OK(whosings_job_add_argument(job, "singers", &test_error));
    if (is_cancelled) {
        whosings_job_cancel(job);
    }
    const int status = whosings_job_run(job, callbacks, &test_error);
    whosings_job_free(job);
    return status;
}

START_TEST(a_job_stops_when_cancelled_or_unheard) {
    test_write_singers(1);
    ck_assert_int_eq(run_enroll(true, nullptr), WHOSINGS_ERROR_CANCELLED);
    ASSERT_RUNS("test ! -e whosings.db");
    ck_assert_int_eq(run_enroll(false, &(whosings_callbacks){.write = refuse}),
                     WHOSINGS_ERROR_OUTPUT);
}
END_TEST

/* Returns a value from an embedding. */
static float load_with_cache(ws_hash cache_id, bool is_cached) {
    WS_SCOPED(ws_models_close) ws_models models = {};
    WS_SCOPED(ws_enrolled_free) ws_enrolled enrolled = {};
    ws_catalog catalog = {.thread_count = 2};
    ASSERT_OK(ws_models_extractor(&models, ws_separation_at(0), &catalog.extractor, &test_error));
    catalog.extractor.id = cache_id;
    ASSERT_OK(ws_store_open(nullptr, nullptr, &catalog.store, &test_error));
    ASSERT_OK(ws_enrolled_load(&enrolled, &catalog, &test_error));
    ws_store_close(catalog.store);
    ck_assert_uint_eq(enrolled.recordings.count, 2);
    ck_assert(enrolled.recordings.items[1].was_cached == is_cached);
    ck_assert_float_gt(enrolled.recordings.items[1].sum.voice_s, 0);
    return enrolled.recordings.items[1].sum.values[100];
}

START_TEST(the_cache_is_renewed_for_other_weights) {
    test_write_singers(1);
    ASSERT_RUNS("whosings enroll" GMM_A "singers");
    const float value = load_with_cache((ws_hash){"old"}, false);
    ck_assert_float_eq(load_with_cache((ws_hash){"old"}, true), value);
    ck_assert_float_eq(load_with_cache((ws_hash){"new"}, false), value);
}
END_TEST

TEST_SUITE(enrols_and_identifies_and_follows_other_writers, a_job_stops_when_cancelled_or_unheard,
           the_cache_is_renewed_for_other_weights)
