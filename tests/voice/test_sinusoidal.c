#include "base/random.h"
#include "support/test.h"
#include "voice/melody.h"
#include "voice/sinusoidal.h"
#include "voice/sinusoidal_transcriber.h"

#include <math.h>
#include <stdcountof.h>

constexpr double DURATION_S = 3.013;

/* A3 and then E4, with vibrato, each after a rest. */
static double true_hz(double time_s) {
    const double hz = time_s > 0.4 && time_s < 1.4 ? 220 : (time_s > 1.8 ? 329.6 : 0);
    return hz * exp2(sin(2 * M_PI * 5.5 * time_s) * 0.4 / 12);
}

static bool is_clear_of_edges(double time_s) {
    return (true_hz(time_s - 0.1) > 0) == (true_hz(time_s + 0.1) > 0) && time_s < DURATION_S - 0.1;
}

/* The second channel has the voice upside down and at half the level. */
static ws_floats sing(int rate, int channel_count, float gain, float noise) {
    ws_floats samples = {};
    ws_random random = {3};
    double phase = 0;
    for (int i = 0; i < (int)(DURATION_S * rate); i++) {
        const double hz = true_hz((double)i / rate);
        phase += 2 * M_PI * hz / rate;
        double voice = 0;
        for (int h = 1; hz > 0 && h <= 10; h++) {
            voice += 0.2 * sin(h * phase + h * h) / h;
        }
        for (int c = 0; c < channel_count; c++) {
            const double sample = (c ? -0.5 : 1) * voice + noise * ws_random_normal(&random);
            ASSERT_OK(ws_array_push(&samples, (float)(gain * sample), &test_error));
        }
    }
    return samples;
}

typedef struct {
    size_t channel_count;
    ws_floats mixture, voice;
} stems;

[[nodiscard]] static int keep(void *context, const float *mixture, const float *voice, size_t count,
                              ws_error *error) {
    stems *kept = context;
    WS_TRY(ws_array_append(&kept->mixture, mixture, count * kept->channel_count, error));
    return ws_array_append(&kept->voice, voice, count * kept->channel_count, error);
}

static ws_floats separate(const ws_floats *samples, int rate, int channel_count) {
    ws_input input = ws_input_from_samples("test", samples->items, samples->count / channel_count);
    input.sample_rate = rate;
    input.channel_count = channel_count;
    ws_reader *reader;
    ASSERT_OK(ws_reader_open(&input, WS_READ_NATIVE, &reader, &test_error));
    stems kept = {.channel_count = channel_count};
    const ws_split wanted = {.stems = {keep, &kept}};
    ASSERT_OK(ws_sinusoidal_separation.split(nullptr, reader, &wanted, &test_error));
    ws_reader_close(reader);
    ck_assert_uint_eq(kept.mixture.count, samples->count);
    ck_assert(kept.mixture.items && samples->items);
    ck_assert_mem_eq(kept.mixture.items, samples->items, samples->count * sizeof(float));
    free(kept.mixture.items);
    return kept.voice;
}

static int add_frame(void *melody, const ws_voice_frame *frame, ws_error *error) {
    return ws_melody_add(melody, frame, error);
}

/* Also checks that no frame is more than 0.4 s late. */
static ws_melody transcribe(ws_floats samples, size_t block_size) {
    ws_melody melody = {};
    ws_tracker *tracker;
    ASSERT_OK(ws_tracker_new((ws_frame_sink){add_frame, &melody}, &tracker, &test_error));
    for (size_t first = 0; first < samples.count; first += block_size) {
        ck_assert_uint_le(first, melody.pitch_hz.count * WS_VOICE_HOP + WS_SAMPLE_RATE * 4 / 10);
        ASSERT_OK(ws_tracker_feed(tracker, samples.items + first,
                                  WS_MIN(block_size, samples.count - first), &test_error));
    }
    ASSERT_OK(ws_tracker_finish(tracker, &test_error));
    ws_tracker_free(tracker);
    ck_assert_uint_eq(melody.pitch_hz.count, samples.count / WS_VOICE_HOP + 1);
    free(samples.items);
    return melody;
}

START_TEST(follows_notes_and_rests_at_any_level_and_block_size) {
    ws_melody loud = transcribe(sing(WS_SAMPLE_RATE, 1, 1, 0.02F), 100000);
    ws_melody cut = transcribe(sing(WS_SAMPLE_RATE, 1, 1, 0.02F), 97);
    ws_melody quiet = transcribe(sing(WS_SAMPLE_RATE, 1, 1e-3F, 0.02F), 1000);
    ck_assert_mem_eq(loud.pitch_hz.items, cut.pitch_hz.items, cut.pitch_hz.count * sizeof(float));
    ck_assert(ws_melody_settle(&loud));
    for (size_t i = 0; i < loud.pitch_hz.count; i++) {
        const double hz = true_hz((double)i * WS_VOICE_HOP_S);
        if (is_clear_of_edges((double)i * WS_VOICE_HOP_S)) {
            ck_assert_double_eq_tol(loud.pitch_hz.items[i], hz, 0.01 * hz + 1e-9);
            ck_assert_double_eq_tol(quiet.pitch_hz.items[i], hz, 0.01 * hz + 1e-9);
        }
    }
    ws_melody_free(&loud);
    ws_melody_free(&cut);
    ws_melody_free(&quiet);
}
END_TEST

START_TEST(silence_and_noise_have_no_melody) {
    ws_melody silence = transcribe(sing(WS_SAMPLE_RATE, 1, 0, 0), 1000);
    ws_melody noise = transcribe(sing(WS_SAMPLE_RATE, 1, 1e-4F, 1e3F), 1000);
    ck_assert_uint_eq(silence.presence.voiced_count, 0);
    ck_assert(!ws_melody_settle(&noise));
    ws_melody_free(&silence);
    ws_melody_free(&noise);
}
END_TEST

START_TEST(takes_the_voice_from_noise_at_any_rate_and_in_each_channel) {
    static const int rates[] = {8000, 11025, 16000, 44100};
    for (size_t r = 0; r < countof(rates); r++) {
        ws_floats clean = sing(rates[r], 2, 1, 0);
        ws_floats noisy = sing(rates[r], 2, 1, 0.04F);
        ws_floats voice = separate(&noisy, rates[r], 2);
        double before = 0;
        double after = 0;
        for (size_t i = 0; i < clean.count; i++) {
            const double time_s = (double)i / 2 / rates[r];
            if (is_clear_of_edges(time_s) && true_hz(time_s) > 0) {
                before += pow(noisy.items[i] - clean.items[i], 2);
                after += pow(voice.items[i] - clean.items[i], 2);
            } else if (is_clear_of_edges(time_s) && voice.items[i] != 0) {
                ck_abort_msg("a rest has sound at %.3f s", time_s);
            }
        }
        ck_assert_double_gt(10 * log10(before / after), 6);
        free(clean.items);
        free(noisy.items);
        free(voice.items);
    }
}
END_TEST

START_TEST(stems_are_as_long_as_any_input) {
    ws_floats samples = sing(44100, 1, 1, 0);
    ck_assert_ptr_nonnull(samples.items);
    for (size_t count = 1; count < 40000; count = 3 * count + 1) {
        const ws_floats part = {samples.items + 30000, count, count};
        free(separate(&part, 44100, 1).items);
    }
    free(samples.items);
}
END_TEST

TEST_SUITE(follows_notes_and_rests_at_any_level_and_block_size, silence_and_noise_have_no_melody,
           takes_the_voice_from_noise_at_any_rate_and_in_each_channel,
           stems_are_as_long_as_any_input)
