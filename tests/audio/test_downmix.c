#include "audio/downmix.h"
#include "support/test.h"

#include <math.h>

/* The channels agree while they hold only faint hum, so the second is found to be opposed late. */
START_TEST(an_offset_follows_the_weight_of_its_channel) {
    constexpr int COUNT = 1000;
    float left[COUNT];
    float right[COUNT];
    float mono[COUNT];
    const ws_block block = {WS_SAMPLE_RATE, 2, .frame_count = COUNT, .channels = {left, right}};
    ws_downmix downmix = {};
    for (int number = 0; number < 3; number++) {
        for (size_t i = 0; i < COUNT; i++) {
            const float wave = (number ? 0.2F : 0.01F) * sinf((float)i * (float)M_PI / 10);
            left[i] = 0.3F + wave;
            right[i] = 0.3F + (number ? -wave : wave);
        }
        ws_downmix_block(&downmix, ws_dsp_kernels_for(ws_isa_best()), &block, mono);
        for (size_t i = 0; i < COUNT; i++) {
            ck_assert_float_eq_tol(mono[i], left[i] - 0.3F, 1e-3F);
        }
    }
}
END_TEST

START_TEST(a_voice_over_an_opposed_band_is_kept_wherever_it_stands) {
    constexpr int COUNT = 1000;
    float left[COUNT];
    float right[COUNT];
    float voice[COUNT];
    float mono[COUNT];
    const ws_block block = {WS_SAMPLE_RATE, 2, .frame_count = COUNT, .channels = {left, right}};
    const ws_dsp_kernels *kernels = ws_dsp_kernels_for(ws_isa_best());
    for (int pan = 0; pan <= 4; pan++) {
        for (size_t i = 0; i < COUNT; i++) {
            const float band = 0.5F * sinf((float)i * (float)M_PI / 10);
            voice[i] = 0.05F * sinf((float)i * (float)M_PI / 25);
            left[i] = voice[i] * (float)(4 - pan) / 2 + band;
            right[i] = voice[i] * (float)pan / 2 - band;
        }
        ws_downmix_block(&(ws_downmix){}, kernels, &block, mono);
        ck_assert_float_gt(kernels->dot(mono, voice, COUNT) / kernels->dot(voice, voice, COUNT),
                           0.99F);
    }
}
END_TEST

TEST_SUITE(an_offset_follows_the_weight_of_its_channel,
           a_voice_over_an_opposed_band_is_kept_wherever_it_stands)
