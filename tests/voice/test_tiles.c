#include "support/test.h"

#include "base/hash.h"
#include "demo/synthesiser.h"
#include "voice/network_separation.h"
#include "voice/voice_stream.h"

#include <stdcountof.h>

[[nodiscard]] static int add_frame(void *hasher, const ws_voice_frame *frame, ws_error *) {
    const float values[] = {(float)frame->index, frame->pitch_hz, frame->confidence};
    ws_hasher_add(hasher, values, sizeof values);
    if (frame->mask) {
        ws_hasher_add(hasher, frame->spectrum, WS_VOICE_BINS * sizeof *frame->spectrum);
        ws_hasher_add(hasher, frame->mask, WS_VOICE_BINS * sizeof *frame->mask);
    }
    return 0;
}

[[nodiscard]] static int add_with_voiced_mask(void *hasher, const ws_voice_frame *frame,
                                              ws_error *error) {
    ws_voice_frame copy = *frame;
    copy.mask = ws_frame_is_voiced(frame) ? frame->mask : nullptr;
    return add_frame(hasher, &copy, error);
}

static ws_hash heard(const ws_network *network, const float *samples, size_t count, int threads,
                     ws_masks masks) {
    ws_input input = ws_input_from_samples("song", samples, count);
    input.thread_count = threads;
    ws_reader *reader = nullptr;
    ws_hasher *hasher = nullptr;
    ASSERT_OK(ws_hasher_new(&hasher, &test_error));
    ASSERT_OK(ws_reader_open(&input, WS_READ_MONO_16K, &reader, &test_error));
    const ws_frame_sink sink = {masks == WS_ALL_MASKS ? add_with_voiced_mask : add_frame, hasher};
    ASSERT_OK(ws_run_voice_network(network, reader, masks, sink, &test_error));
    const ws_hash hash = ws_hasher_finish(hasher);
    ws_hasher_free(hasher);
    ws_reader_close(reader);
    return hash;
}

/* A tile is 30 s. The longest of these uses each slot, and each of the reader's batches, again. */
START_TEST(threads_and_skipped_masks_change_no_bit_wherever_the_sound_ends) {
    static const size_t counts[] = {100, 479999, 480000, 482000, 150 * WS_SAMPLE_RATE};
    ws_network *network = nullptr;
    ws_floats song = {};
    ASSERT_OK(ws_voice_network_load(nullptr, &network, &test_error));
    ASSERT_OK(synth_sing(&SYNTH_VOICES[0], 1, 150, WS_SAMPLE_RATE, &song, nullptr));
    for (size_t i = 0; i < countof(counts); i++) {
        const ws_hash alone = heard(network, song.items, counts[i], 1, WS_ALL_MASKS);
        const ws_hash shared = heard(network, song.items, counts[i], 2, WS_VOICED_MASKS);
        ck_assert_str_eq(alone.text, shared.text);
    }
    free(song.items);
    ws_network_free(network);
}
END_TEST

[[nodiscard]] static int add_stems(void *hasher, const float *mixture, const float *voice,
                                   size_t count, ws_error *) {
    for (size_t i = 0; i < 2 * count; i++) {
        ws_hasher_add(hasher, (float[]){mixture[i], voice[i]}, 2 * sizeof(float));
    }
    return 0;
}

static ws_hash separated(const ws_network *network, ws_input input, int threads) {
    input.thread_count = threads;
    ws_reader *reader = nullptr;
    ws_hasher *hasher = nullptr;
    ASSERT_OK(ws_hasher_new(&hasher, &test_error));
    ASSERT_OK(ws_reader_open(&input, WS_READ_NATIVE, &reader, &test_error));
    const ws_split wanted = {.stems = {add_stems, hasher}};
    ASSERT_OK(ws_network_separation.split(network, reader, &wanted, &test_error));
    const ws_hash hash = ws_hasher_finish(hasher);
    ws_hasher_free(hasher);
    ws_reader_close(reader);
    return hash;
}

START_TEST(threads_change_no_bit_of_stereo_stems) {
    constexpr int RATE = 11025;
    static const size_t counts[] = {100, 30 * RATE, 30 * RATE + 3000, 62 * RATE};
    ws_network *network = nullptr;
    ws_floats song = {};
    ASSERT_OK(ws_voice_network_load(nullptr, &network, &test_error));
    ASSERT_OK(synth_sing(&SYNTH_VOICES[0], 1, 62, 2 * RATE, &song, nullptr));
    for (size_t i = 0; i < countof(counts); i++) {
        ws_input input = ws_input_from_samples("song", song.items, counts[i]);
        input.sample_rate = RATE;
        input.channel_count = 2;
        const ws_hash alone = separated(network, input, 1);
        const ws_hash shared = separated(network, input, 2);
        ck_assert_str_eq(alone.text, shared.text);
    }
    free(song.items);
    ws_network_free(network);
}
END_TEST

TEST_SUITE(threads_change_no_bit_of_stereo_stems,
           threads_and_skipped_masks_change_no_bit_wherever_the_sound_ends)
