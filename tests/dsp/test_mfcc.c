#include "base/random.h"
#include "dsp/mfcc.h"
#include "support/test.h"

#include <math.h>

constexpr int WIDTH = 13;
constexpr int BANDS = WS_MFCC_BAND_COUNT;
constexpr int SIZE = WS_MFCC_FRAME_SIZE + 2 * WS_MFCC_HOP_SIZE;

static double edge_hz(int index) {
    const double top_mel = 2595 * log10(1 + 8000.0 / 700);
    return 700 * (pow(10, top_mel * index / (BANDS + 1) / 2595) - 1);
}

/* Straight from the definition, in double precision. */
static void define_mfccs(const float *frame, double *row) {
    double bands[BANDS] = {};
    for (int bin = 0; bin <= 512; bin++) {
        double re = 0;
        double im = 0;
        for (int i = 0; i < WS_MFCC_FRAME_SIZE; i++) {
            const double sample = frame[i] * pow(sin(M_PI * i / WS_MFCC_FRAME_SIZE), 2);
            re += sample * cos(M_PI * bin * i / 512);
            im += sample * sin(M_PI * bin * i / 512);
        }
        const double hz = bin * 8000.0 / 512;
        for (int b = 0; b < BANDS; b++) {
            const double rise = (hz - edge_hz(b)) / (edge_hz(b + 1) - edge_hz(b));
            const double fall = (edge_hz(b + 2) - hz) / (edge_hz(b + 2) - edge_hz(b + 1));
            bands[b] += fmax(0, fmin(rise, fall)) * (re * re + im * im);
        }
    }
    for (int k = 0; k < WIDTH; k++) {
        row[k] = 0;
        for (int b = 0; b < BANDS; b++) {
            row[k] += 10 * log10(bands[b]) * cos(M_PI * k * (b + 0.5) / BANDS) *
                      sqrt((k ? 2.0 : 1.0) / BANDS);
        }
    }
}

START_TEST(equals_the_definition_in_blocks_of_any_size) {
    float samples[SIZE];
    ws_random random = {3};
    for (int i = 0; i < SIZE; i++) {
        samples[i] = (float)(0.01 * ws_random_normal(&random) + 0.3 * sin(0.2 * i));
    }
    ws_mfcc *mfcc;
    ws_floats rows = {};
    ASSERT_OK(ws_mfcc_new(WIDTH, &mfcc, &test_error));
    for (size_t first = 0; first < SIZE; first += 97) {
        ASSERT_OK(
            ws_mfcc_push(mfcc, samples + first, WS_MIN(97, SIZE - first), &rows, &test_error));
    }
    ck_assert_uint_eq(rows.count, 3 * WIDTH);
    double expected[WIDTH];
    define_mfccs(samples + 2 * WS_MFCC_HOP_SIZE, expected);
    for (int k = 0; k < WIDTH; k++) {
        ck_assert_double_eq_tol(rows.items[2 * WIDTH + k], expected[k], 1e-3);
    }
    free(rows.items);
    ws_mfcc_free(mfcc);
}
END_TEST

TEST_SUITE(equals_the_definition_in_blocks_of_any_size)
