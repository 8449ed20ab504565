#include "jobs/outputs.h"
#include "support/shell.h"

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

TEST_SUITE(the_tree_is_mirrored_and_no_two_inputs_share_a_file,
           nothing_is_replaced_unasked_or_left_half_written,
           a_failed_write_leaves_no_file_and_exits_with_1)
