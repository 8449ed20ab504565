#include "jobs/outputs.h"
#include "support/shell.h"

#include <signal.h>
#include <stdcountof.h>

static ws_job *plan(const char *output, const ws_input *inputs, size_t count) {
    ws_job *job;
    ASSERT_OK(whosings_job_new("identify", &job, &test_error));
    job->options.output = output;
    ASSERT_OK(ws_array_append(&job->inputs, inputs, count, &test_error));
    ASSERT_OK(ws_job_plan_outputs(job, &test_error));
    return job;
}

START_TEST(the_tree_is_mirrored_and_no_two_inputs_share_a_file) {
    const ws_input inputs[] = {{.name = "in/cd/a.mp3", .relative_path = "cd/a.mp3"},
                               {.name = "x/a.wav"},
                               {.name = "y/A.mp3"},
                               {.name = "a-2.wav"}};
    ws_job *job = plan("out", inputs, countof(inputs));
    for (size_t i = 0; i < countof(inputs); i++) {
        ws_file file;
        ASSERT_OK(ws_job_create_output(job, i, ".mid", &file, &test_error));
        ASSERT_OK(ws_file_close(&file, 0, &test_error));
    }
    ASSERT_RUNS("find out -type f | LC_ALL=C sort");
    ck_assert_str_eq(test_out, "out/A-2.mid\nout/a-2-2.mid\nout/a.mid\nout/cd/a.mid\n");
    whosings_job_free(job);
}
END_TEST

START_TEST(nothing_is_replaced_unasked_or_left_half_written) {
    ASSERT_RUNS("mkdir out; cd out; echo input >a.wav; echo old >a.mid; ln -s a.wav link");
    ws_job *job = plan("out", &(ws_input){.name = "out/a.wav"}, 1);
    ws_file file;
    ASSERT_FAILS(ws_job_create_output(job, 0, ".mid", &file, &test_error), "--force");
    job->options.force = true;
    ASSERT_FAILS(ws_job_create_output(job, 0, ".wav", &file, &test_error), "is an input");
    ASSERT_FAILS(ws_job_create_file(job, "out/link", &file, &test_error), "is an input");
    ASSERT_OK(ws_job_create_output(job, 0, ".mid", &file, &test_error));
    fputs("half", file.stream);
    ck_assert_int_eq(ws_file_close(&file, WHOSINGS_ERROR_INPUT, nullptr), WHOSINGS_ERROR_INPUT);
    ASSERT_RUNS("ls -A out; cat out/a.*");
    ck_assert_str_eq(test_out, "a.mid\na.wav\nlink\nold\ninput\n");
    whosings_job_free(job);
}
END_TEST

START_TEST(a_failed_write_leaves_no_file_and_exits_with_1) {
    test_write_singers(1);
    const char *const lines[] = {"separate -o out", "features -o out", "report -o out/a.html"};
    for (size_t i = 0; i < countof(lines); i++) {
        ASSERT_EXITS(1, "ulimit -f 1; whosings %s new/Alto.wav", lines[i]);
        ASSERT_CONTAINS(test_err, "cannot be written: File too large");
        ASSERT_RUNS("rmdir out");
    }
}
END_TEST

static void assert_kept(const char *line, const char *path, const char *role) {
    ASSERT_EXITS(1, "cp %s before; (%s --force)", path, line);
    ASSERT_CONTAINS(test_err, role);
    ASSERT_RUNS("cmp before %s", path);
}

START_TEST(force_spares_tracks_sources_and_databases) {
    test_write_singers(1);
    ASSERT_RUNS("export WHOSINGS_DB=$PWD/whosings.db; mkdir elsewhere; ln -s new link\n"
                "ff -i new/Alto.wav -t 1 a.wav; whosings separate a.wav -o stems\n"
                "whosings enroll singers; whosings index new stems/a.voice.wav\n"
                "cp whosings.db other.data; echo old >old.html");
    assert_kept("whosings find Alto --m3u new/Alto.wav", "new/Alto.wav", "an indexed track");
    assert_kept("whosings report a.wav -o link/Alto.wav", "new/Alto.wav", "an indexed track");
    assert_kept("whosings separate a.wav -o stems", "stems/a.voice.wav", "an indexed track");
    assert_kept("whosings report a.wav -o singers/Alto/1.wav", "singers/Alto/1.wav", "enrolled");
    assert_kept("cd elsewhere; whosings find --db ../whosings.db Alto --m3u ../singers/Alto/2.wav",
                "singers/Alto/2.wav", "enrolled");
    assert_kept("whosings find Alto --m3u other.data", "other.data", "a whosings database");
    assert_kept("whosings notes a.wav --db a.wav -o old.mid -q; whosings notes a.wav --db a.wav "
                "-o old.mid",
                "a.wav", "may be indexed or enrolled");
    ASSERT_RUNS("echo old >elsewhere/1.wav; whosings find Alto --m3u elsewhere/1.wav --force\n"
                "whosings report a.wav -o old.html --force && ! grep -x old old.html elsewhere/*");
}
END_TEST

START_TEST(an_output_that_is_named_as_a_file_is_one) {
    test_write_singers(1);
    ASSERT_RUNS("set -e; ff -i new/Alto.wav -t 4 a.wav; mkdir -p out/held.mid\n"
                "for o in x.mid slash.mid/ held.mid; do whosings notes a.wav -o out/$o; done >log\n"
                "whosings notes a.wav --score out/x.mid -o out/y.MIDI >log\n"
                "whosings features a.wav -o out/z.npy >log; cmp out/x.mid out/held.mid/a.mid\n"
                "cd out; find * -type f | LC_ALL=C sort | xargs");
    ck_assert_str_eq(test_out, "held.mid/a.mid slash.mid/a.mid x.mid y.MIDI y.chroma.svg "
                               "y.clusters.svg z.npy\n");
    const char *const lines[] = {"notes a.wav new -o no.mid", "separate a.wav -o no.wav",
                                 "intonation a.wav -o no.svg"};
    for (size_t i = 0; i < countof(lines); i++) {
        ASSERT_EXITS(2, "whosings %s", lines[i]);
        ASSERT_CONTAINS(test_err, "give -o a folder");
    }
    ASSERT_EXITS(2, "ls no.*");
}
END_TEST

START_TEST(stems_keep_the_speaker_layout) {
    const char *const cases[][2] = {{"3.0", "flac"},       {"quad", "wav"}, {"quad", "ogg"},
                                    {"5.1(side)", "flac"}, {"2.1", "wav"},  {"stereo", "mp3"}};
    for (size_t i = 0; i < countof(cases); i++) {
        ASSERT_RUNS("ff -f lavfi -i 'aevalsrc=sin(900*t):c=%s:d=0.3' %zu.%s\n"
                    "whosings separate %zu.* -o out >log; for f in out/%zu.*; do ffprobe -v error "
                    "-show_entries stream=channel_layout -of csv=p=0 $f; done | uniq | tr -d '\\n'",
                    cases[i][0], i, cases[i][1], i, i);
        ck_assert_str_eq(test_out, cases[i][0]);
    }
}
END_TEST

/* `timeout` and a closing terminal both send their signal twice. */
START_TEST(signals_leave_no_partial_file) {
    ASSERT_RUNS("ff -f lavfi -i anullsrc=r=8000:cl=mono:n=65535 -t 7200 long.flac");
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < countof(numbers); i++) {
        ASSERT_EXITS(128 + numbers[i],
                     "env --default-signal whosings separate long.flac -o out & job=$!\n"
                     "while kill -0 $job && [ -z \"$(find out -size +9 -type f)\" ]; do :; done\n"
                     "for n in 1 2 3; do kill -%d $job; sleep 0.001; done; wait $job",
                     numbers[i]);
        ASSERT_RUNS("rmdir out");
    }
}
END_TEST

TEST_SUITE(the_tree_is_mirrored_and_no_two_inputs_share_a_file,
           nothing_is_replaced_unasked_or_left_half_written,
           a_failed_write_leaves_no_file_and_exits_with_1,
           force_spares_tracks_sources_and_databases, an_output_that_is_named_as_a_file_is_one,
           stems_keep_the_speaker_layout, signals_leave_no_partial_file)
