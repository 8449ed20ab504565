#include "base/random.h"
#include "dsp/fft.h"
#include "support/test.h"

#include <math.h>

constexpr int SIZE = 64;
constexpr int COUNT = 50;

static ws_fft *make_fft_and_noise(float *samples) {
    ws_random random = {1};
    for (size_t i = 0; i < COUNT; i++) {
        samples[i] = (float)ws_random_normal(&random);
    }
    ws_fft *fft;
    ASSERT_OK(ws_fft_new(SIZE, &fft, &test_error));
    return fft;
}

START_TEST(forward_equals_the_definition) {
    float samples[COUNT];
    ws_fft *fft = make_fft_and_noise(samples);
    const ws_complex *spectrum = ws_fft_forward(fft, samples, nullptr, COUNT);
    for (int bin = 0; bin <= SIZE / 2; bin++) {
        double re = 0;
        double im = 0;
        for (int i = 0; i < COUNT; i++) {
            re += samples[i] * cos(2 * M_PI * bin * i / SIZE);
            im -= samples[i] * sin(2 * M_PI * bin * i / SIZE);
        }
        ck_assert_double_eq_tol(spectrum[bin].re, re, 1e-4);
        ck_assert_double_eq_tol(spectrum[bin].im, im, 1e-4);
    }
    ws_fft_free(fft);
}
END_TEST

START_TEST(inverse_undoes_forward) {
    float samples[SIZE] = {};
    ws_fft *fft = make_fft_and_noise(samples);
    const float *again = ws_fft_inverse(fft, ws_fft_forward(fft, samples, nullptr, COUNT));
    for (size_t i = 0; i < SIZE; i++) {
        ck_assert_float_eq_tol(again[i], samples[i], 1e-5F);
    }
    ws_fft_free(fft);
}
END_TEST

TEST_SUITE(forward_equals_the_definition, inverse_undoes_forward)
