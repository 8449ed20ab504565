#include "support/test.h"

#include "voice/masker.h"

#include <math.h>
#include <stdcountof.h>

typedef struct {
    int channel_count;
    ws_floats mixture, voice;
} stems;

[[nodiscard]] static int keep(void *context, const float *mixture, const float *voice, size_t count,
                              ws_error *error) {
    stems *own = context;
    WS_TRY(ws_array_append(&own->mixture, mixture, count * own->channel_count, error));
    return ws_array_append(&own->voice, voice, count * own->channel_count, error);
}

/* Keeps the bins from `first_bin` to before `end_bin`. */
static stems split(const float *frames, size_t count, int rate, int channel_count, size_t first_bin,
                   size_t end_bin) {
    stems own = {.channel_count = channel_count};
    float mask[WS_VOICE_BINS];
    for (size_t bin = 0; bin < WS_VOICE_BINS; bin++) {
        mask[bin] = bin >= first_bin && bin < end_bin;
    }
    ws_masker *masker = nullptr;
    ASSERT_OK(ws_masker_new(rate, channel_count, (ws_stem_sink){keep, &own}, &masker, &test_error));
    size_t index = 0;
    for (size_t first = 0; first < count; first += 1000) {
        const size_t fed = WS_MIN(count, first + 1000);
        ASSERT_OK(ws_masker_feed(masker, frames + first * channel_count, fed - first, &test_error));
        for (; (index + (fed < count ? 2 : 0)) * rate <= fed * 50; index++) {
            ASSERT_OK(ws_masker_apply(masker, index, mask, &test_error));
        }
    }
    ASSERT_OK(ws_masker_finish(masker, &test_error));
    ws_masker_free(masker);
    ck_assert_uint_eq(own.voice.count, count * channel_count);
    ck_assert_mem_eq(own.mixture.items, frames, count * channel_count * sizeof *frames);
    free(own.mixture.items);
    return own;
}

static float tone(double hz, size_t index, int rate) {
    return (float)(0.3 * sin(2 * M_PI * hz * (double)index / rate));
}

START_TEST(an_open_mask_gives_the_input_at_any_rate_and_length) {
    static const int rates[] = {8000, 11025, 16000, 44100, 96000};
    static const size_t counts[] = {1, 500, 12345};
    static float frames[12345];
    for (size_t trial = 0; trial < countof(rates) * countof(counts); trial++) {
        const int rate = rates[trial / countof(counts)];
        const size_t count = counts[trial % countof(counts)];
        for (size_t i = 0; i < count; i++) {
            frames[i] = tone(700, i + 3, rate);
        }
        stems found = split(frames, count, rate, 1, 0, WS_VOICE_BINS);
        for (size_t i = 0; i < count; i++) {
            ck_assert_float_eq_tol(found.voice.items[i], frames[i], 1e-4);
        }
        free(found.voice.items);
    }
}
END_TEST

START_TEST(the_top_of_the_mask_carries_on_past_8_khz_in_each_channel) {
    constexpr int RATE = 44100;
    constexpr int COUNT = 20000;
    static float frames[2 * COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        frames[2 * i] = tone(300, i, RATE) + tone(12000, i, RATE);
        frames[2 * i + 1] = tone(300, i, RATE) + tone(3000, i, RATE);
    }
    stems found = split(frames, COUNT, RATE, 2, 64, WS_VOICE_BINS);
    for (size_t i = 3000; i < COUNT - 3000; i++) {
        ck_assert_float_eq_tol(found.voice.items[2 * i], tone(12000, i, RATE), 2e-3);
        ck_assert_float_eq_tol(found.voice.items[2 * i + 1], tone(3000, i, RATE), 2e-3);
    }
    free(found.voice.items);
}
END_TEST

/* A square wave's fundamental is 4 / pi times as high as the wave. */
START_TEST(neither_stem_passes_full_scale) {
    static float frames[8000];
    for (size_t i = 0; i < countof(frames); i++) {
        frames[i] = i / 40 % 2 ? 1 : -1;
    }
    stems found = split(frames, countof(frames), 16000, 1, 0, 20);
    for (size_t i = 0; i < countof(frames); i++) {
        ck_assert(fabsf(found.voice.items[i]) <= 1 && fabsf(frames[i] - found.voice.items[i]) <= 1);
    }
    ck_assert_float_eq(found.voice.items[4060], 1);
    free(found.voice.items);
}
END_TEST

TEST_SUITE(an_open_mask_gives_the_input_at_any_rate_and_length,
           the_top_of_the_mask_carries_on_past_8_khz_in_each_channel,
           neither_stem_passes_full_scale)
