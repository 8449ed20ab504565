#include "base/background.h"
#include "base/parallel.h"
#include "support/test.h"

#include <unistd.h>

constexpr int COUNT = 200;
constexpr int THREAD_COUNT = 4;

typedef struct {
    size_t first_failing;
    size_t squares[COUNT];
    atomic_size_t started_count;
    size_t finished_count;
    ws_cancel cancel;
    size_t cancel_at;
} state;

[[nodiscard]] static int work(void *context, size_t index, ws_error *error) {
    state *run = context;
    run->started_count++;
    usleep(index % 7 ? 0 : 500);
    run->squares[index] = index * index;
    return index >= run->first_failing ? ws_fail(error, WHOSINGS_ERROR_INPUT, "task %zu.", index)
                                       : 0;
}

[[nodiscard]] static int finish(void *context, size_t index, ws_error *) {
    state *run = context;
    ck_assert_uint_eq(index, run->finished_count++);
    ck_assert_uint_eq(run->squares[index], index * index);
    ck_assert_uint_le(run->started_count, index + 4 * THREAD_COUNT);
    run->cancel = run->cancel || index + 1 == run->cancel_at;
    return 0;
}

static int run_all(state *run) {
    return ws_run_tasks(&(ws_tasks){COUNT, THREAD_COUNT, &run->cancel, run, work, finish, 0},
                        &test_error);
}

START_TEST(finishes_in_order_and_stays_near) {
    state run = {.first_failing = COUNT};
    ASSERT_OK(run_all(&run));
    ck_assert_uint_eq(run.finished_count, COUNT);
}
END_TEST

START_TEST(returns_the_earliest_failure) {
    state run = {.first_failing = 49};
    ASSERT_FAILS(run_all(&run), "task 49.");
    ck_assert_uint_eq(run.finished_count, 49);
}
END_TEST

START_TEST(stops_when_cancelled) {
    state run = {.first_failing = COUNT, .cancel_at = 20};
    ck_assert_int_eq(run_all(&run), WHOSINGS_ERROR_CANCELLED);
    ck_assert_uint_lt(run.finished_count, 40);
}
END_TEST

[[nodiscard]] static int count_to_five(void *count, size_t index, ws_error *error) {
    ++*(size_t *)count;
    return index < 5 ? 0 : ws_fail(error, WHOSINGS_ERROR_INPUT, "piece %zu failed", index);
}

START_TEST(a_background_does_what_is_allowed_until_a_piece_fails) {
    size_t count = 0;
    ws_background background;
    ws_background_open(&background, count_to_five, &count);
    ws_background_allow(&background, 3);
    ASSERT_OK(ws_background_wait(&background, 3, &test_error));
    ck_assert_uint_eq(count, 3);
    ws_background_allow(&background, 9);
    ASSERT_FAILS(ws_background_wait(&background, 9, &test_error), "piece 5 failed");
    ASSERT_OK(ws_background_wait(&background, 5, &test_error));
    ws_background_close(&background);
    ck_assert_uint_eq(count, 6);
}
END_TEST

TEST_SUITE(a_background_does_what_is_allowed_until_a_piece_fails, finishes_in_order_and_stays_near,
           returns_the_earliest_failure, stops_when_cancelled)
