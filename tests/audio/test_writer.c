#include "audio/reader.h"
#include "audio/writer.h"
#include "support/shell.h"
#include "support/test.h"

#include <math.h>

constexpr int FRAME_COUNT = 10001;
constexpr int SAMPLE_COUNT = 2 * FRAME_COUNT;

static void assert_round_trip(ws_audio_format format, float tolerance) {
    static float written[SAMPLE_COUNT];
    static float read[SAMPLE_COUNT + 2];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        written[i] = 0.5F * sinf((float)i * (i % 2 ? 0.03F : 0.05F));
    }
    char *bytes = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    ASSERT_OK(ws_write_audio(stream,
                             &(ws_writer_settings){"memory", format, 44100, .channel_count = 2},
                             written, FRAME_COUNT, &test_error));
    fclose(stream);

    const ws_input input = {WS_INPUT_BYTES, "memory", .bytes = bytes, .size = size};
    ws_reader *reader;
    size_t count;
    ASSERT_OK(ws_reader_open(&input, WS_READ_NATIVE, &reader, &test_error));
    ASSERT_OK(ws_reader_read(reader, read, FRAME_COUNT + 1, &count, &test_error));
    ck_assert_uint_eq(count, FRAME_COUNT);
    ck_assert_ptr_null(ws_reader_warning(reader));
    for (size_t i = 2000; i < SAMPLE_COUNT - 2000; i += 7) {
        ck_assert_float_eq_tol(read[i], written[i], tolerance);
    }
    ws_reader_close(reader);
    free(bytes);
}

START_TEST(what_is_written_reads_back) {
    assert_round_trip(WS_AUDIO_WAV_FLOAT, 1e-12F);
    assert_round_trip(WS_AUDIO_WAV_16, 2e-5F);
    assert_round_trip(WS_AUDIO_FLAC_16, 2e-5F);
    assert_round_trip(WS_AUDIO_FLAC_24, 1e-7F);
    assert_round_trip(WS_AUDIO_MP3_PREVIEW, 0.1F);
    assert_round_trip(WS_AUDIO_MP3, 0.02F);
}
END_TEST

static int write_long(FILE *stream, bool has_own_thread) {
    static float frames[SAMPLE_COUNT];
    const ws_writer_settings settings = {"out", WS_AUDIO_WAV_FLOAT, 44100, 2,
                                         .has_own_thread = has_own_thread};
    ws_writer *writer;
    int status = ws_writer_open(stream, &settings, &writer, &test_error);
    for (size_t i = 0; i < 50 && !status; i++) {
        frames[i] = (float)i;
        status = ws_writer_write(writer, frames, FRAME_COUNT, &test_error);
    }
    status = status ? status : ws_writer_finish(writer, &test_error);
    ws_writer_free(writer);
    fclose(stream);
    memset(frames, 0, sizeof frames);
    return status;
}

START_TEST(a_thread_writes_the_same_bytes_and_reports_a_full_disk) {
    ASSERT_OK(write_long(fopen("alone.wav", "wb"), false));
    ASSERT_OK(write_long(fopen("shared.wav", "wb"), true));
    ASSERT_RUNS("cmp alone.wav shared.wav");

    ASSERT_EXITS(1, "ulimit -f 200; whosings separate shared.wav --jobs 2 -o full");
    ASSERT_CONTAINS(test_err, "cannot be written: File too large");
}
END_TEST

START_TEST(stems_come_as_flac_or_mp3_at_any_rate) {
    ASSERT_RUNS("ff -f lavfi -i sine=440:r=96000 -t 1 -ac 6 in.wav\n"
                "for kind in flac mp3; do whosings separate in.wav --format $kind -o . >log &&\n"
                "ffprobe -v error -of csv -show_entries stream=codec_name,sample_rate,channels "
                "in.accompaniment.$kind; done");
    ASSERT_CONTAINS(test_out, "stream,flac,96000,6\nstream,mp3,48000,1");
    ASSERT_EXITS(2, "whosings separate in.wav --format ogg -o .");
    ASSERT_CONTAINS(test_err, "flac");
}
END_TEST

TEST_SUITE(stems_come_as_flac_or_mp3_at_any_rate, what_is_written_reads_back,
           a_thread_writes_the_same_bytes_and_reports_a_full_disk)
