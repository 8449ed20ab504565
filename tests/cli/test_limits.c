/* Past each limit, the program refuses at once: within a cap on its memory and its CPU time. */
#include "support/shell.h"

#include <libavutil/intreadwrite.h>

/* A sanitizer needs far more of both. */
#ifdef TEST_IS_SANITIZED
#define CAPS ""
#else
#define CAPS "ulimit -d 400000 -t 10; "
#endif

static void assert_refused(const char *line, const char *words) {
    ASSERT_EXITS(1, CAPS "whosings %s", line);
    ASSERT_CONTAINS(test_err, words);
}

/* 8-bit, with a hole for its samples. */
static void write_wav(const char *path, int sample_rate, int channel_count, uint32_t size) {
    [[gnu::nonstring]] uint8_t header[44] = "RIFF....WAVEfmt \x10\0\0\0\1\0............\x08\0data";
    AV_WL32(header + 4, size + 36);
    AV_WL16(header + 22, channel_count);
    AV_WL32(header + 24, sample_rate);
    AV_WL32(header + 28, sample_rate * channel_count);
    AV_WL16(header + 32, channel_count);
    AV_WL32(header + 40, size);
    test_write_file(path, header, sizeof header);
    ASSERT_RUNS("truncate -s +%u %s", size, path);
}

START_TEST(audio_has_limits) {
    write_wav("long.wav", 8000, 1, 8000U * 3600 * 25);
    write_wav("hour.wav", 8000, 1, 8000 * 3600);
    write_wav("slow.wav", 1, 1, 1000000);
    write_wav("fast.wav", 768001, 1, 1000000);
    write_wav("wide.wav", 8000, 65, 65000);
    assert_refused("melody long.wav", "long.wav is longer than the limit of 24 hours");
    assert_refused("report hour.wav -o hour.html", "longer than the 30 minutes");
    assert_refused("melody slow.wav", "sample rate of 1 Hz, outside the limits");
    assert_refused("separate fast.wav -o out", "sample rate of 768001 Hz, outside the limits");
    assert_refused("melody wide.wav", "65 channels, outside the limits");
    ASSERT_RUNS(CAPS "whosings melody --end 1 long.wav");
    /* The header is wrong, and the file is not long. */
    ASSERT_RUNS("truncate -s 8044 long.wav; whosings melody long.wav");
    ASSERT_CONTAINS(test_err, "cut short");
}
END_TEST

START_TEST(tables_have_limits) {
    ASSERT_RUNS("truncate -s 10G huge.csv; { echo path; yes a | head -1000001; } >list.csv\n"
                "{ echo time_s,hz; yes 1 | head -5000001; } >pitch.csv");
    assert_refused("melody --manifest huge.csv", "huge.csv is over the limit of 64 MiB");
    assert_refused("melody --manifest - < <(yes)", "over the limit of 64 MiB");
    assert_refused("melody --manifest list.csv", "over the limit of 1000000 rows");
    assert_refused("notes pitch.csv", "over the limit of 5000000 rows");
}
END_TEST

static void write_midi(const char *path, int track_count, size_t events_per_track) {
    ws_bytes file = {};
    [[gnu::nonstring]] uint8_t header[14] = "MThd\0\0\0\6\0\1..\0\x60";
    uint8_t track[8] = "MTrk";
    AV_WB16(header + 10, track_count);
    AV_WB32(track + 4, 4 * events_per_track);
    int status = ws_array_append(&file, header, sizeof header, &test_error);
    for (size_t i = 0; i < track_count * events_per_track; i++) {
        status |= ws_array_append(&file, track, i % events_per_track ? 0 : 8, &test_error);
        status |= ws_array_append(&file, "\1\x90\x3c\x40", 4, &test_error);
    }
    ASSERT_OK(status);
    test_write_file(path, file.items, file.count);
    ws_array_free(&file);
}

START_TEST(midi_files_have_limits) {
    write_midi("dense.mid", 1, 1000001);
    write_midi("wide.mid", 1001, 2);
    ASSERT_RUNS("truncate -s 10G huge.mid");
    assert_refused("tunes add dense.mid", "dense.mid is over the limit of 1000000 MIDI events");
    assert_refused("tunes add wide.mid", "over the limit of 1000 parts");
    assert_refused("tunes add huge.mid", "over the limit of 16 MiB");
}
END_TEST

TEST_SUITE(audio_has_limits, tables_have_limits, midi_files_have_limits)
