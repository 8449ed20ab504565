/* A target's promises, on seeded inputs. */
#include "fuzz/target.h"
#include "support/test.h"

constexpr int EXAMPLE_COUNT = 100;
constexpr int DAMAGES_PER_EXAMPLE = 10;

/* The copy has the exact size, so that a sanitizer sees a read past its end. */
static bool check_damaged(const ws_bytes *example, ws_random *random) {
    const bool is_cut = ws_random_below(random, 4) == 0;
    const size_t size = is_cut ? 1 + ws_random_below(random, example->count) : example->count;
    uint8_t *copy = memcpy(malloc(size), example->items, size);
    for (size_t i = is_cut ? 0 : 1 + ws_random_below(random, 3); i; i--) {
        copy[ws_random_below(random, size)] = (uint8_t)ws_random_bits(random);
    }
    const bool is_accepted = fuzz_check(copy, size);
    free(copy);
    return is_accepted;
}

START_TEST(examples_are_accepted_and_damage_breaks_no_promise) {
    ws_random random = {1};
    int refused_count = 0;
    for (int i = 0; i < EXAMPLE_COUNT; i++) {
        ws_bytes example = {};
        fuzz_example(&random, &example);
        ck_assert_msg(fuzz_check(example.items, example.count), "example %d was refused", i);
        for (int k = 0; k < DAMAGES_PER_EXAMPLE; k++) {
            refused_count += !check_damaged(&example, &random);
        }
        ws_array_free(&example);
    }
    ck_assert(refused_count > 0 && refused_count < EXAMPLE_COUNT * DAMAGES_PER_EXAMPLE);
}
END_TEST

TEST_SUITE(examples_are_accepted_and_damage_breaks_no_promise)
