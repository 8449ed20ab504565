#include "support/test.h"

#include "base/random.h"
#include "demo/synthesiser.h"
#include "voice/melody.h"
#include "voice/voice_stream.h"

#include <math.h>
#include <stdcountof.h>

static const synth_note NOTES[] = {{0.5, 1.7, 57, 0}, {1.7, 2.9, 61.3, 3}, {3.5, 4.7, 64, 1}};

static ws_floats sung(double sar_db) {
    synth_voice voice = SYNTH_VOICES[0];
    voice.vibrato_cents = 15;
    ws_floats samples = {};
    ASSERT_OK(
        synth_sing_notes(&voice, NOTES, countof(NOTES), 5.2, WS_SAMPLE_RATE, &samples, nullptr));
    if (isfinite(sar_db)) {
        ASSERT_OK(synth_add_band(1, sar_db, WS_SAMPLE_RATE, &samples, nullptr));
    }
    return samples;
}

static int add_frame(void *melody, const ws_voice_frame *frame, ws_error *error) {
    return ws_melody_add(melody, frame, error);
}

static ws_melody hear(const ws_floats *samples, size_t block) {
    ws_network *network = nullptr;
    ws_voice_stream *stream = nullptr;
    ws_melody melody = {};
    ASSERT_OK(ws_voice_network_load(nullptr, &network, &test_error));
    ASSERT_OK(ws_voice_stream_new(network, WS_NO_MASKS, (ws_frame_sink){add_frame, &melody},
                                  &stream, &test_error));
    for (size_t first = 0; first < samples->count; first += block) {
        const size_t count = WS_MIN(block, samples->count - first);
        ASSERT_OK(ws_voice_stream_feed(stream, samples->items + first, count, &test_error));
        /* Frames come out within 0.42 s. */
        ck_assert_uint_ge(melody.pitch_hz.count + 21, (first + count) / WS_VOICE_HOP);
    }
    ASSERT_OK(ws_voice_stream_finish(stream, &test_error));
    ck_assert_uint_eq(melody.pitch_hz.count, samples->count / WS_VOICE_HOP + 1);
    ws_voice_stream_free(stream);
    ws_network_free(network);
    return melody;
}

/* Checks the middle of each note, and the rest between the last two. A frame there may lack a
 * pitch, but never has a wrong one. */
static void assert_melody(ws_floats *samples, double least_share) {
    ws_melody melody = hear(samples, samples->count);
    ck_assert(ws_melody_settle(&melody));
    for (size_t n = 0; n < countof(NOTES); n++) {
        const float *hz = melody.pitch_hz.items + lround(NOTES[n].onset_s / WS_VOICE_HOP_S) + 10;
        double right = 0;
        for (size_t i = 0; i < 40; i++) {
            const bool is_right = fabs(69 + 12 * log2(hz[i] / 440.0) - NOTES[n].midi) < 0.35;
            ck_assert(is_right || hz[i] == 0);
            right += is_right;
        }
        ck_assert_double_ge(right / 40, least_share);
    }
    ck_assert_float_eq(melody.pitch_hz.items[162], 0);
    ws_melody_free(&melody);
    free(samples->items);
}

START_TEST(the_pitch_is_found_solo_and_over_a_band) {
    ws_floats solo = sung(INFINITY);
    assert_melody(&solo, 0.95);
    ws_floats mixed = sung(6);
    /* Over a band, so level a tone is taken for an instrument for up to 0.7 s. */
    assert_melody(&mixed, 0.35);
}
END_TEST

START_TEST(a_very_quiet_voice_on_an_offset_is_the_same) {
    ws_floats samples = sung(INFINITY);
    for (size_t i = 0; i < samples.count; i++) {
        samples.items[i] = 1e-4F * (samples.items[i] + 0.2F);
    }
    assert_melody(&samples, 0.95);
}
END_TEST

START_TEST(blocks_change_nothing) {
    ws_floats samples = sung(0);
    ws_melody whole = hear(&samples, samples.count);
    ws_melody pieces = hear(&samples, 777);
    const size_t size = whole.pitch_hz.count * sizeof(float);
    ck_assert_mem_eq(whole.pitch_hz.items, pieces.pitch_hz.items, size);
    ck_assert_mem_eq(whole.confidence.items, pieces.confidence.items, size);
    ws_melody_free(&whole);
    ws_melody_free(&pieces);
    free(samples.items);
}
END_TEST

START_TEST(other_sounds_have_no_voice) {
    enum {
        SILENCE,
        NOISE,
        TONE,
        CLICK,
        BAND,
        KIND_COUNT
    };
    ws_random random = {1};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        ws_floats samples = {};
        ASSERT_OK(ws_array_append(&samples, nullptr, 6 * WS_SAMPLE_RATE, nullptr));
        for (size_t i = 0; i < samples.count; i++) {
            const double values[KIND_COUNT] = {[NOISE] = 0.1 * ws_random_normal(&random),
                                               [TONE] = 0.5 * sin(2 * M_PI * 440 * i / 16000.0),
                                               [CLICK] = i == 30000};
            samples.items[i] = (float)values[kind];
        }
        if (kind == BAND) {
            ASSERT_OK(synth_add_band(2, 0, WS_SAMPLE_RATE, &samples, nullptr));
        }
        ws_melody melody = hear(&samples, samples.count);
        ck_assert_msg(!ws_melody_settle(&melody), "sound %d has a voice", kind);
        ws_melody_free(&melody);
        free(samples.items);
    }
}
END_TEST

TEST_SUITE(the_pitch_is_found_solo_and_over_a_band, a_very_quiet_voice_on_an_offset_is_the_same,
           blocks_change_nothing, other_sounds_have_no_voice)
