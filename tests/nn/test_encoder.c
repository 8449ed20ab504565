#include "support/test.h"

#include "nn/encoder.h"
#include "nn/load.h"

#include <math.h>
#include <stdio.h>

constexpr size_t FRAMES = 40;
constexpr size_t HALF = WS_ENCODER_TRAITS / 2;

/* From training/encoder.py: a window, and the means of PyTorch's traits in floats. */
static struct {
    ws_encoder_frame frames[FRAMES];
    float traits[WS_ENCODER_TRAITS];
} stored;
static ws_network *network;
static ws_encoder *encoder;

static void open_encoder(void) {
    FILE *file = fopen(TEST_SOURCE_DIR "/models/encoder.vectors", "rb");
    ck_assert(file && fread(&stored, sizeof stored, 1, file) == 1 && fgetc(file) == EOF);
    (void)fclose(file);
    ASSERT_OK(ws_network_load(nullptr, "encoder", &network, &test_error));
    ASSERT_OK(ws_encoder_new(network, &encoder, &test_error));
}

static void close_encoder(void) {
    ws_encoder_free(encoder);
    ws_network_free(network);
}

/* The mean gap from PyTorch's traits, in steps of 7 bits. Rounding explains one or two, and the
 * traits differ from one another by about 18. */
static double miss(const uint8_t *traits, const char *stage, size_t first) {
    const float *gains = nullptr;
    ASSERT_OK(ws_network_array(network, stage, 2 * HALF, &gains, &test_error));
    double total = 0;
    for (size_t i = 0; i < HALF; i++) {
        double sum = 0;
        for (size_t pair = 0; pair < FRAMES / 2; pair++) {
            sum += traits[pair * WS_ENCODER_TRAITS + first + i];
        }
        total += fabs(sum * 2 / FRAMES - (stored.traits[first + i] * gains[i] + gains[HALF + i]));
    }
    return total / HALF;
}

START_TEST(the_traits_are_those_of_pytorch_at_any_level) {
    open_encoder();
    for (int round = 0; round < 2; round++) {
        const uint8_t *traits = ws_encoder_run(encoder, stored.frames, FRAMES);
        ck_assert_double_lt(miss(traits, "join1", 0), 2);
        ck_assert_double_lt(miss(traits, "last", HALF), 3);
        for (size_t i = 0; i < 2 * FRAMES * WS_ENCODER_BANDS; i++) {
            stored.frames[i / 2 / WS_ENCODER_BANDS].bands[i % 2][i / 2 % WS_ENCODER_BANDS] -= 20;
        }
    }
    close_encoder();
}
END_TEST

START_TEST(a_window_owes_nothing_to_the_one_before) {
    constexpr size_t COUNT = 6;
    uint8_t first[COUNT / 2 * WS_ENCODER_TRAITS];
    open_encoder();
    memcpy(first, ws_encoder_run(encoder, stored.frames, COUNT), sizeof first);
    ck_assert_mem_ne(ws_encoder_run(encoder, stored.frames, FRAMES), first, sizeof first);
    ck_assert_mem_eq(ws_encoder_run(encoder, stored.frames, COUNT), first, sizeof first);
    close_encoder();
}
END_TEST

START_TEST(windows_cover_any_count_and_none_is_short) {
    for (size_t count = WS_ENCODER_WINDOW / 2; count < 5 * WS_ENCODER_WINDOW; count++) {
        size_t left = count;
        for (size_t size; (size = ws_encoder_next_window(left)); left -= size) {
            ck_assert(size % 2 == 0 && size >= WS_ENCODER_WINDOW / 2 && size <= WS_ENCODER_WINDOW);
        }
        ck_assert_uint_eq(left, count % 2);
    }
}
END_TEST

START_TEST(another_network_is_refused) {
    ASSERT_OK(ws_network_load(nullptr, "notes", &network, &test_error));
    ck_assert_int_eq(ws_encoder_check(network, &test_error), WHOSINGS_ERROR_MODEL);
    ws_network_free(network);
}
END_TEST

TEST_SUITE(the_traits_are_those_of_pytorch_at_any_level, a_window_owes_nothing_to_the_one_before,
           windows_cover_any_count_and_none_is_short, another_network_is_refused)
