/* One clip, saved in many ways, must read as the same sound. */
#include "audio/reader.h"
#include "demo/synthesiser.h"
#include "support/forms.h"
#include "support/shell.h"

#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdcountof.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

constexpr int CLIP_S = 2;
constexpr int CLIP_SIZE = CLIP_S * WS_SAMPLE_RATE;

typedef struct {
    float samples[3 * CLIP_SIZE];
    size_t count;
    char warning[256];
} sound;

static sound clean;
static sound heard;

static void read_input(ws_input input, sound *result) {
    ws_reader *reader;
    ASSERT_OK(ws_reader_open(&input, WS_READ_MONO_16K, &reader, &test_error));
    ASSERT_OK(ws_reader_read(reader, result->samples, countof(result->samples), &result->count,
                             &test_error));
    const char *warning = ws_reader_warning(reader);
    snprintf(result->warning, sizeof result->warning, "%s", warning ? warning : "");
    ws_reader_close(reader);
}

/* Decoding ahead on a thread must change nothing. */
static void read_file(const char *path) {
    static sound ahead;
    read_input((ws_input){.name = path}, &heard);
    read_input((ws_input){.name = path, .thread_count = 2}, &ahead);
    ck_assert_uint_eq(ahead.count, heard.count);
    ck_assert_mem_eq(ahead.samples, heard.samples, heard.count * sizeof(float));
    ck_assert_str_eq(ahead.warning, heard.warning);
}

static void read_pipe(const char *path, bool is_live) {
    char command[64];
    snprintf(command, sizeof command, "cat %s", path);
    FILE *pipe = popen(command, "r"); // NOLINT(bugprone-command-processor): our own command
    ck_assert_ptr_nonnull(pipe);
    read_input((ws_input){WS_INPUT_DESCRIPTOR, "-", fileno(pipe), .is_live = is_live}, &heard);
    pclose(pipe);
}

static void make_clip(void) {
    ASSERT_OK(
        synth_write_song("clip.wav", &SYNTH_VOICES[0], 1, CLIP_S, WS_SAMPLE_RATE, &test_error));
    read_input((ws_input){.name = "clip.wav"}, &clean);
    ck_assert_uint_eq(clean.count, CLIP_SIZE);
}

/* The best correlation of the clean clip with what was heard, at a delay in this range. */
static double likeness(size_t first_delay, size_t last_delay) {
    constexpr int START = 4000;
    constexpr int COUNT = 4000;
    double best = 0;
    for (size_t delay = first_delay; delay <= last_delay; delay++) {
        double sums[3] = {};
        for (size_t i = START; i < START + COUNT; i++) {
            const double a = clean.samples[i];
            const double b = heard.samples[i + delay];
            sums[0] += a * b;
            sums[1] += a * a;
            sums[2] += b * b;
        }
        best = fmax(best, sums[0] / sqrt(sums[1] * sums[2]));
    }
    return best;
}

/* `slack` is how many samples of padding the format may add. */
static void assert_is_the_clip(const char *label, size_t slack) {
    ck_assert_msg(!*heard.warning, "%s: %s", label, heard.warning);
    ck_assert_msg(heard.count + 2 >= CLIP_SIZE && heard.count <= CLIP_SIZE + slack + 2,
                  "%s has %zu samples", label, heard.count);
    const double correlation = likeness(0, slack);
    ck_assert_msg(correlation > 0.97, "%s correlates by %f", label, correlation);
}

START_TEST(every_form_reads_alike_from_a_file_or_a_pipe) {
    make_clip();
    for (const test_form *form = TEST_FORMS; form < TEST_FORMS + TEST_FORM_COUNT; form++) {
        test_save_form(form, "saved.TXT");
        read_file("saved.TXT");
        assert_is_the_clip(form->recipe, form->slack);
        read_pipe("saved.TXT", false);
        assert_is_the_clip(form->recipe, form->slack);
    }
}
END_TEST

START_TEST(a_live_wav_states_no_length) {
    make_clip();
    ASSERT_RUNS("ff -i clip.wav -f wav - >open.wav");
    read_pipe("open.wav", true);
    assert_is_the_clip("live", 0);
}
END_TEST

START_TEST(joined_streams_may_change_rate_and_channels) {
    make_clip();
    const char *const codecs[] = {"-f mp3", "-c:a libvorbis -f ogg", "-c:a libopus -f ogg"};
    for (size_t i = 0; i < countof(codecs); i++) {
        ASSERT_RUNS(
            "ff -i clip.wav -ar 48000 -ac 2 %s a; ff -i clip.wav -ar 24000 %s b; cat a b >ab",
            codecs[i], codecs[i]);
        read_file("ab");
        ck_assert_msg(fabs((double)heard.count - 2 * CLIP_SIZE) < 2000, "%s: %zu", codecs[i],
                      heard.count);
        ck_assert_msg(likeness(CLIP_SIZE - 500, CLIP_SIZE + 2000) > 0.97, "%s", codecs[i]);
        ck_assert_str_eq(heard.warning, "");
    }
}
END_TEST

START_TEST(a_file_cut_short_is_read_with_a_warning) {
    make_clip();
    const char *const formats[] = {"wav", "aiff", "flac", "mp3", "ipod -movflags faststart", "ogg"};
    for (size_t i = 0; i < countof(formats); i++) {
        ASSERT_RUNS(
            "ff -stream_loop 1 -i clip.wav -f %s a; head -c $(($(wc -c <a) * 2 / 3)) a >cut",
            formats[i]);
        read_file("cut");
        ck_assert_msg(strstr(heard.warning, "cut is "), "%s has no warning", formats[i]);
        ck_assert_double_gt(likeness(0, 0), 0.97);
    }
}
END_TEST

START_TEST(a_video_keeps_the_time_at_which_its_sound_starts) {
    make_clip();
    const char *const formats[] = {"-c:a flac -f matroska", "-ar 48000 -c:a aac -f mp4",
                                   "-ar 48000 -c:a mp2 -f mpegts", "-c:a pcm_s16le -f mov",
                                   "-ar 44100 -c:v flv -c:a aac -f flv"};
    for (size_t i = 0; i < countof(formats); i++) {
        ASSERT_RUNS("ff -f lavfi -i testsrc=s=64x64:d=4 -itsoffset 1.5 -i clip.wav -c:v mpeg4 %s v",
                    formats[i]);
        read_file("v");
        ck_assert_msg(likeness(24000 - 16, 24000 + 16) > 0.97, "%s", formats[i]);
        ck_assert_str_eq(heard.warning, "");
    }
}
END_TEST

START_TEST(sound_after_a_drop_out_keeps_its_time) {
    make_clip();
    const char *const formats[] = {"-c:a libopus -f webm", "-c:a flac -f matroska",
                                   "-c:a mp2 -f mpegts", "-c:a aac -f mp4"};
    for (size_t i = 0; i < countof(formats); i++) {
        ASSERT_RUNS("ff -stream_loop 1 -i clip.wav -ar 48000 %s whole\n"
                    "ff -i whole -c copy -bsf:a 'noise=drop=between(n*tb*duration\\,0.5\\,1.5)' %s "
                    "-c:a copy holed",
                    formats[i], formats[i]);
        read_file("whole");
        const size_t count = heard.count;
        read_file("holed");
        ck_assert_msg(fabs((double)heard.count - (double)count) < 200, "%s: %zu of %zu", formats[i],
                      heard.count, count);
        ck_assert_float_eq_tol(heard.samples[16000], 0, 1e-4F);
        ck_assert_msg(likeness(CLIP_SIZE - 200, CLIP_SIZE + 200) > 0.97, "%s", formats[i]);
        ck_assert_str_eq(heard.warning, "");
    }
}
END_TEST

START_TEST(sound_past_a_stated_size_is_read_or_warned_of) {
    make_clip();
    ASSERT_RUNS("ff -i clip.wav -bitexact short.wav; cat short.wav short.wav >two.wav\n"
                "printf '\\0\\x10\\0\\0' | dd of=short.wav bs=1 seek=40 conv=notrunc\n"
                "ff -i clip.wav a.aiff; tail -c 9000 clip.wav >>a.aiff");
    read_file("short.wav");
    ck_assert_uint_eq(heard.count, CLIP_SIZE);
    ASSERT_CONTAINS(heard.warning, "all of it was read");
    read_file("two.wav");
    ASSERT_CONTAINS(heard.warning, "the rest was not read");
    read_file("a.aiff");
    ASSERT_CONTAINS(heard.warning, "the rest was not read");
}
END_TEST

START_TEST(samples_that_are_not_numbers_count_as_silence) {
    make_clip();
    static float samples[CLIP_SIZE];
    memcpy(samples, clean.samples, sizeof samples);
    samples[5000] = NAN;
    samples[6000] = INFINITY;
    read_input(ws_input_from_samples("take", samples, CLIP_SIZE), &heard);
    ASSERT_CONTAINS(heard.warning, "not numbers");
    ck_assert_double_gt(likeness(0, 0), 0.99);
}
END_TEST

START_TEST(a_part_is_cut_by_counted_samples) {
    make_clip();
    ASSERT_RUNS("ff -i clip.wav -af 'pan=stereo|c1=c0' file:take:1.wav");
    read_input((ws_input){.name = "take:1.wav", .part = {0.5, 1.25, 2}}, &heard);
    ck_assert_uint_eq(heard.count, 12000);
    ck_assert_mem_eq(heard.samples, clean.samples + 8000, 12000 * sizeof(float));
}
END_TEST

static void assert_refused(ws_input input, const char *words) {
    ws_reader *reader;
    ASSERT_FAILS(ws_reader_open(&input, WS_READ_MONO_16K, &reader, &test_error), words);
    ASSERT_CONTAINS(test_error.message, input.name);
}

START_TEST(bad_input_gets_its_cause) {
    make_clip();
    ASSERT_RUNS(": >empty.wav; seq 5000 >text.mp3; ff -f lavfi -i testsrc=s=64x64:d=1 video.mp4\n"
                "ff -i clip.wav -ar 1000 slow.wav; ff -i clip.wav -t 0 header.wav");
    assert_refused((ws_input){.name = "missing.wav"}, "does not exist");
    assert_refused((ws_input){.name = "empty.wav"}, "is empty");
    assert_refused((ws_input){.name = "text.mp3"}, "is not audio");
    assert_refused((ws_input){.name = "video.mp4"}, "has no audio stream");
    assert_refused((ws_input){.name = "slow.wav"}, "sample rate of 1000 Hz");
    assert_refused((ws_input){.name = "header.wav"}, "holds no samples");
    assert_refused((ws_input){.name = "clip.wav", .part = {.start_s = 3}}, "no sound from 3 s");
    assert_refused((ws_input){.name = "clip.wav", .part = {.channel = 2}}, "no channel 2");
}
END_TEST

START_TEST(a_playlist_opens_no_other_file_or_address) {
    make_clip();
    ASSERT_RUNS("ff -i clip.wav clip.mp3");
    const int watch = inotify_init1(IN_NONBLOCK);
    ck_assert_int_ge(inotify_add_watch(watch, "clip.mp3", IN_OPEN), 0);
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    ck_assert_int_ge(listener, 0);
    struct sockaddr_in own = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    ck_assert(!bind(listener, (struct sockaddr *)&own, sizeof own) && !listen(listener, 8));
    ck_assert(!getsockname(listener, (struct sockaddr *)&own, &(socklen_t){sizeof own}));
    char address[64];
    snprintf(address, sizeof address, "http://127.0.0.1:%d/clip.mp3", ntohs(own.sin_port));
    const char *const targets[] = {"clip.mp3", address};
    for (size_t i = 0; i < countof(targets); i++) {
        ASSERT_RUNS("to=%s; printf \"ffconcat version 1.0\\nfile $to\\n\" >script.wav\n"
                    "printf \"#EXTM3U\\n#EXT-X-TARGETDURATION:2\\n#EXT-X-MEDIA-SEQUENCE:0\\n"
                    "#EXTINF:2,\\n$to\\n#EXT-X-ENDLIST\\n\" >list.m3u8",
                    targets[i]);
        assert_refused((ws_input){.name = "script.wav"}, "is not audio");
        assert_refused((ws_input){.name = "list.m3u8"}, "is not audio");
    }
    assert_refused((ws_input){.name = address}, "does not exist");
    ck_assert_int_eq(poll((struct pollfd[]){{watch, POLLIN, 0}, {listener, POLLIN, 0}}, 2, 0), 0);
}
END_TEST

START_TEST(native_reading_keeps_rate_and_channels) {
    make_clip();
    ASSERT_RUNS("ff -i clip.wav -ar 22050 -af 'pan=stereo|c1=c0' -c:a flac a.ogg");
    ws_reader *reader;
    ASSERT_OK(ws_reader_open(&(ws_input){.name = "a.ogg"}, WS_READ_NATIVE, &reader, &test_error));
    ASSERT_OK(ws_reader_read(reader, heard.samples, 48000, &heard.count, &test_error));
    ck_assert_int_eq(ws_reader_about(reader)->sample_rate, 22050);
    ck_assert_int_eq(ws_reader_about(reader)->channel_count, 2);
    ck_assert_uint_eq(heard.count, 44100);
    ck_assert(heard.samples[12000] == 0 && heard.samples[12001] != 0);
    ws_reader_close(reader);
}
END_TEST

START_TEST(a_mix_has_the_ratio_that_was_asked_for) {
    make_clip();
    ASSERT_RUNS("ff -f lavfi -i anoisesrc=d=0.7:r=16000 band.wav");
    read_input(
        (ws_input){.name = "clip.wav",
                   .mix = {.accompaniment = "band.wav", .adds_accompaniment = true, .sar_db = -5}},
        &heard);
    double voice = 0;
    double band = 0;
    for (size_t i = 0; i < CLIP_SIZE; i++) {
        voice += pow(clean.samples[i], 2);
        band += pow(heard.samples[i] - clean.samples[i], 2);
    }
    ck_assert_double_eq_tol(10 * log10(voice / band), -5, 0.01);
    read_input((ws_input){.name = "clip.wav", .mix = {.equaliser_seed = 1}}, &heard);
    ck_assert_double_gt(likeness(0, 0), 0.9);
    ck_assert_double_lt(likeness(0, 0), 0.99999);
}
END_TEST

TEST_SUITE(every_form_reads_alike_from_a_file_or_a_pipe, a_live_wav_states_no_length,
           joined_streams_may_change_rate_and_channels, a_file_cut_short_is_read_with_a_warning,
           a_video_keeps_the_time_at_which_its_sound_starts, sound_after_a_drop_out_keeps_its_time,
           sound_past_a_stated_size_is_read_or_warned_of,
           samples_that_are_not_numbers_count_as_silence, a_part_is_cut_by_counted_samples,
           bad_input_gets_its_cause, a_playlist_opens_no_other_file_or_address,
           native_reading_keeps_rate_and_channels, a_mix_has_the_ratio_that_was_asked_for)
