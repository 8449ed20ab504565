#include "demo/synthesiser.h"
#include "support/shell.h"

#include <math.h>
#include <stdcountof.h>
#include <whosings/stream.h>

constexpr int SAMPLE_RATE = 44100;
constexpr int SONG_S = 6;
constexpr int FRAME_COUNT = SONG_S * 50 + 1;

/* Delays are counted in sound that was fed, so they do not depend on the machine. */
typedef struct {
    double fed_s;
    double hz[FRAME_COUNT];
    size_t frame_count, segment_count;
    double longest_pitch_delay_s, longest_name_delay_s;
} heard;

static void take_pitch(void *context, const whosings_pitch *pitch) {
    heard *own = context;
    ck_assert_uint_lt(own->frame_count, FRAME_COUNT);
    own->hz[own->frame_count++] = pitch->hz;
    own->longest_pitch_delay_s = fmax(own->longest_pitch_delay_s, own->fed_s - pitch->time_s);
}

static void take_segment(void *context, const whosings_segment *segment) {
    heard *own = context;
    ck_assert_str_eq(segment->singer, "Bass");
    own->segment_count++;
    own->longest_name_delay_s = fmax(own->longest_name_delay_s, own->fed_s - segment->start_s);
}

static heard hear(const ws_floats *song, size_t block_size) {
    heard own = {};
    whosings_settings settings = whosings_default_settings();
    settings.threshold = 0;
    const whosings_stream_settings live = {SAMPLE_RATE, 1, &own, take_pitch, take_segment};
    whosings_stream *stream;
    ASSERT_OK(whosings_stream_open(&settings, &live, &stream, &test_error));
    for (size_t done = 0; done < song->count; done += block_size) {
        const size_t count = WS_MIN(block_size, song->count - done);
        own.fed_s = (double)(done + count) / SAMPLE_RATE;
        ASSERT_OK(whosings_stream_feed(stream, song->items + done, count, &test_error));
    }
    ASSERT_OK(whosings_stream_finish(stream, &test_error));
    ASSERT_FAILS(whosings_stream_feed(stream, song->items, 1, &test_error), "has ended");
    whosings_stream_close(stream);
    return own;
}

START_TEST(gives_pitch_and_names_in_time_for_any_blocks) {
    test_write_singers(2);
    ASSERT_RUNS("whosings enroll singers");
    const synth_note notes[] = {{0.2, 2, 45, 0}, {2, 4, 47, 1}, {4, 5.8, 48, 3}};
    ws_floats song = {};
    ASSERT_OK(synth_sing_notes(&SYNTH_VOICES[1], notes, countof(notes), SONG_S, SAMPLE_RATE, &song,
                               &test_error));
    song.items[1000] = NAN;
    const heard in_pieces = hear(&song, 441);
    const heard whole = hear(&song, song.count);
    ck_assert_uint_eq(in_pieces.frame_count, FRAME_COUNT);
    ck_assert_double_eq_tol(in_pieces.hz[50], 110, 6);
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        ck_assert_double_eq_tol(in_pieces.hz[i], whole.hz[i], 0.01);
    }
    ck_assert_uint_ge(in_pieces.segment_count, 2);
    ck_assert_double_le(in_pieces.longest_pitch_delay_s, 0.5);
    ck_assert_double_le(in_pieces.longest_name_delay_s, 4);
    free(song.items);
}
END_TEST

START_TEST(needs_singers_only_for_names) {
    whosings_stream *stream;
    whosings_stream_settings live = {SAMPLE_RATE, 2, .segment = take_segment};
    ASSERT_FAILS(whosings_stream_open(nullptr, &live, &stream, &test_error), "nobody is enrolled");
    live.segment = nullptr;
    ASSERT_OK(whosings_stream_open(nullptr, &live, &stream, &test_error));
    ASSERT_OK(whosings_stream_feed(stream, nullptr, 0, &test_error));
    ASSERT_OK(whosings_stream_finish(stream, &test_error));
    whosings_stream_close(stream);
    live.sample_rate = 1;
    ASSERT_FAILS(whosings_stream_open(nullptr, &live, &stream, &test_error), "not 1 Hz");
    const whosings_settings paper = {.method = "gmm-a"};
    ASSERT_FAILS(whosings_stream_open(&paper, &live, &stream, &test_error), "default method");
}
END_TEST

TEST_SUITE(gives_pitch_and_names_in_time_for_any_blocks, needs_singers_only_for_names)
