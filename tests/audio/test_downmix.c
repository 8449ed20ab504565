#include "audio/downmix.h"
#include "support/test.h"

#include <math.h>

/* The channels agree while they hold only faint hum, so the second is turned over late. */
START_TEST(an_offset_turns_over_with_its_channel) {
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

TEST_SUITE(an_offset_turns_over_with_its_channel)
