#include "support/shell.h"

#include "audio/reader.h"
#include "demo/synthesiser.h"
#include "eval/distortion.h"

#include <math.h>
#include <stdcountof.h>

static ws_floats read_native(const char *path, int rate, int channel_count) {
    ws_reader *reader = nullptr;
    ws_floats frames = {};
    ASSERT_OK(ws_reader_open(&(ws_input){.name = path}, WS_READ_NATIVE, &reader, &test_error));
    ck_assert_int_eq(ws_reader_about(reader)->sample_rate, rate);
    ck_assert_int_eq(ws_reader_about(reader)->channel_count, channel_count);
    ASSERT_OK(ws_array_reserve(&frames, 10 * rate * channel_count, nullptr));
    ASSERT_OK(ws_reader_read(reader, frames.items, 10 * rate, &frames.count, &test_error));
    frames.count *= channel_count;
    ws_reader_close(reader);
    return frames;
}

/* Writes voice.wav, band.wav and mix.wav, and their stereo copies voice2.wav and mix2.wav. */
static void write_song(void) {
    ws_floats samples = {};
    ASSERT_OK(synth_sing(&SYNTH_VOICES[0], 1, 5.013, 44100, &samples, nullptr));
    ASSERT_OK(synth_write_wav("voice.wav", &samples, 44100, nullptr));
    ASSERT_OK(synth_add_band(1, 0, 44100, &samples, nullptr));
    ASSERT_OK(synth_write_wav("mix.wav", &samples, 44100, nullptr));
    memset(samples.items, 0, samples.count * sizeof(float));
    ASSERT_OK(synth_add_band(1, 0, 44100, &samples, nullptr));
    ASSERT_OK(synth_write_wav("band.wav", &samples, 44100, nullptr));
    free(samples.items);
    ASSERT_RUNS("ff -i voice.wav -ac 2 voice2.wav && ff -i mix.wav -ac 2 mix2.wav");
}

START_TEST(stems_keep_the_format_add_up_and_hold_the_voice) {
    write_song();
    ASSERT_RUNS("whosings separate mix2.wav -o out");
    ws_floats signals[] = {read_native("mix2.wav", 44100, 2), read_native("voice2.wav", 44100, 2),
                           read_native("out/mix2.voice.wav", 44100, 2),
                           read_native("out/mix2.accompaniment.wav", 44100, 2)};
    const size_t count = signals[0].count;
    ck_assert(signals[2].count == count && signals[3].count == count);
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest += !(fabsf(signals[2].items[i] + signals[3].items[i] - signals[0].items[i]) < 1e-6F);
    }
    ck_assert_double_eq(widest, 0);
    ck_assert_double_gt(ws_si_sdr_db(signals[1].items, signals[2].items, count), 6);
    for (size_t i = 0; i < countof(signals); i++) {
        free(signals[i].items);
    }
    ASSERT_EXITS(1, "whosings separate mix2.wav -o out");
    ASSERT_EXITS(2, "whosings separate mix2.wav -o other --separation none");
}
END_TEST

START_TEST(the_melody_is_the_same_live_and_counts_from_the_start_of_the_file) {
    write_song();
    ASSERT_RUNS("ff -i mix.wav -ar 16000 a.wav && whosings melody a.wav --csv | cut -d, -f3- >all"
                " && cat a.wav | whosings melody --live --csv - | cut -d, -f3- | cmp - all"
                " && wc -l <all");
    ck_assert_str_eq(test_out, "252\n");
    ASSERT_RUNS("whosings melody mix.wav --start 2 --json");
    ASSERT_CONTAINS(test_out, "\"time_s\":[2,2.02,");
    ASSERT_RUNS("whosings melody band.wav --json");
    ASSERT_CONTAINS(test_out, "\"status\":\"no_voice\"");
}
END_TEST

START_TEST(evaluations_report_each_ratio_and_each_bad_row_once) {
    write_song();
    ASSERT_RUNS("whosings melody voice.wav --csv | cut -d, -f3,4 >pitch.csv");
    test_write_text("m.csv", "path,accompaniment,pitch\nvoice.wav,band.wav,pitch.csv\n"
                             "gone.wav,band.wav,pitch.csv\n");
    ASSERT_EXITS(1, "whosings evaluate melody m.csv --sar solo,0 --csv");
    ASSERT_CONTAINS(test_out, "m.csv,ok,network,,1,1,1,1,0,1,\nm.csv,ok,network,0,1,0.");
    ck_assert_ptr_null(strstr(strstr(test_err, "gone.wav") + 1, "gone.wav"));
    ASSERT_EXITS(1, "whosings evaluate separation m.csv --json");
    ck_assert_double_gt(strtod(strstr(test_out, "improvement_db\":") + 16, nullptr), 6);
}
END_TEST

TEST_SUITE(stems_keep_the_format_add_up_and_hold_the_voice,
           the_melody_is_the_same_live_and_counts_from_the_start_of_the_file,
           evaluations_report_each_ratio_and_each_bad_row_once)
